"""The report of a large result: its size, and how soon it is written, opens and answers."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import sqlmine
from benchmarks import data, processes

# Each is a field, and what is typed into it.
_FILTERS = {
    "Search for a product": ("#product", "22423"),
    "Search for a word": ("#product", "bag"),
    "Set a range that keeps most rules": ("[name='min.confidence']", "11"),
}
_SETTLED = "for (const _ of 'ab') await new Promise(requestAnimationFrame);"
_OPENED = f"async () => {{ {_SETTLED} return performance.now() }}"
_TYPED = f"""async (field, text) => {{
    const start = performance.now();
    field.value = text;
    field.dispatchEvent(new Event("input"));
    {_SETTLED}
    return performance.now() - start;
}}"""
_CLICKED = f"""async (button) => {{
    const start = performance.now();
    button.click();
    {_SETTLED}
    return performance.now() - start;
}}"""


def report(repeats: int) -> Iterator[dict[str, str]]:
    """The report of 50,000 rules"""
    source = data.public("shops/online_retail.csv.gz")
    with tempfile.TemporaryDirectory() as folder:
        db, file = Path(folder, "retail.duckdb"), Path(folder, "retail.html")
        options = {"basket": "InvoiceNo", "item": "StockCode", "label": "Description"}
        with sqlmine.rules(source, db=db, into="retail", min_count=113, **options) as result:
            yield {"Job": "Rules", "Measured": f"{result.run.row_counts['rules']:,}"}
        line = ("-m", "sqlmine", "report", "retail", "--db", db, "--output", file)
        seconds = {"`sqlmine report`": [processes.python(*line)[0] for _ in range(repeats)]}
        yield {"Job": "The page's size", "Measured": f"{file.stat().st_size / 1e6:.2f} MB"}
        totals = {"value": "Quantity * UnitPrice", "customer": "CustomerID"}
        sqlmine.rules(source, db=db, into="valued", min_count=113, **options, **totals).close()
        size = sqlmine.report("valued", db=db, output=Path(folder, "valued.html")).stat().st_size
        yield {"Job": "Its size with `value` and `customer`", "Measured": f"{size / 1e6:.2f} MB"}
        for job, taken in _in_a_browser(file, repeats):
            seconds.setdefault(job, []).append(taken / 1000)
    for job, each in seconds.items():
        yield {"Job": job, "Measured": f"{statistics.median(each):.3f} s"}


def _in_a_browser(file: Path, repeats: int) -> Iterator[tuple[str, float]]:
    """Each job's milliseconds, in a new tab for each repeat, so that nothing is parsed already."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(repeats):
            page = browser.new_page()
            page.goto(file.as_uri())
            page.wait_for_selector(".dot")
            yield "Open it", page.evaluate(_OPENED)
            for job, (field, text) in _FILTERS.items():
                yield job, page.locator(field).evaluate(_TYPED, text)
                page.locator(field).evaluate(_TYPED, "")
                page.wait_for_selector(".scatter[aria-busy=false]")
            page.locator(".subsets >> text=All").evaluate(_CLICKED)
            yield "Sort them all by lift", page.locator("[data-column=lift]").evaluate(_CLICKED)
            page.close()


SUITES = [report]
