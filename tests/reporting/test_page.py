"""The report in Chromium and Firefox, against the stored rows."""

import csv
import io
import math
import re
from importlib.resources import files

import pytest

from tests.reporting.conftest import DESKTOP, PHONE
from tests.reporting.pages import COMPARED, HOSTILE, LONG, PERIODS, settled
from tests.support import missing

both_sizes = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
DOTS_DRAWN = ".scatter[aria-busy=false]"
SIDES = "array_to_string(antecedent, ' + '), array_to_string(consequent, ' + ')"


def cells(page, within=".listing tbody tr", cell="td"):
    read = "(rows, cell) => rows.map(r => [...r.querySelectorAll(cell)].map(c => c.textContent))"
    return [tuple(row) for row in page.locator(within).evaluate_all(read, cell)]


def listed(page):
    return cells(page, cell="td.side bdi")


def total(page):
    said = page.text_content(".pager p").split()
    return int(said[2].replace(",", "")) if said[1] == "of" else 0


def text(page, selector):
    return " ".join(" ".join(page.locator(selector).all_text_contents()).split())


def search(page, words):
    page.fill("#product", words)
    return total(settled(page))


def press(page, selector):
    page.click(selector)
    return settled(page)


def downloaded(page):
    """The file that the page hands to the browser."""
    page.evaluate("""() => {
        const create = URL.createObjectURL;
        URL.createObjectURL = (blob) => { URL.createObjectURL = create; return create(file = blob) }
    }""")
    page.click("text=Download CSV")
    return list(csv.DictReader(io.StringIO(page.evaluate("file.text()"), newline="")))


def widths(page, within):
    """The lengths of the bars, as percentages of their tracks."""
    read = "all => all.map(bar => parseFloat(bar.style.width))"
    return [round(width, 2) for width in page.locator(f"{within} .track i").evaluate_all(read)]


def fits(page):
    """Whether nothing is out of sight to the right, in the page or in a table."""
    wide = "each => each.scrollWidth > each.clientWidth + 1"
    return not page.locator("html, .scrolls, dialog").evaluate_all(f"all => all.some({wide})")


def test_a_search_finds_every_rule_of_its_product_and_no_other(visit, site):
    page = visit("shop")
    holds = "list_contains(antecedent || consequent, '{}')"
    ham = site.rows(f"select {SIDES} from shop_rules where {holds.format('Sliced ham')}")
    assert search(page, "ham") == len(ham) > 0
    assert {(r["antecedent_label"], r["consequent_label"]) for r in downloaded(page)} == set(ham)
    page.select_option("#side", "right")
    assert total(settled(page)) == sum("Sliced ham" in right.split(" + ") for _, right in ham)
    press(page, "text=Clear all")
    assert search(page, "nappies wipes") == 0  # Two products, not one.
    either = " or ".join(holds.format(each) for each in ("Cat food", "Cat litter"))
    assert [(search(page, "cat"),)] == site.rows(f"select count(*) from shop_rules where {either}")
    assert "2 products match" in text(page, ".chips")


def test_a_real_shop_is_searched_by_name_or_code(visit, site):
    page = visit("retail")
    assert "Description or StockCode" in text(page, ".filters")
    assert site.page("retail").stat().st_size < 5e6
    for words in ("HERB MARKER CHIVES", "22423", "85123A", "SWISS ROLL TOWEL, CHOCOLATE  SPOTS"):
        stored = f"select count(*) from retail_rule_items where '{words}' in (item, label)"
        assert [(search(page, words),)] == site.rows(stored)
    assert search(page, "22423") > 1000
    assert "REGENCY CAKESTAND 3 TIER" in text(page, "#product-view h2")
    more = int(text(page, ".more >> nth=0").split()[1])
    assert len(cells(press(page, ".more >> nth=0"), ".partners > div", ".product")[0]) == 5 + more


@pytest.mark.parametrize(("name", "column"), [("shop", "lift"), ("every", "value")])
def test_sorting_starts_from_the_stored_best(visit, site, name, column):
    page = visit(name, "rows=All")
    for direction in ("desc", "asc"):
        press(page, f"[data-column={column}]")
        stored = site.rows(
            f"select {column}::double, {SIDES} from {name}_rules order by 1 {direction}"
        )
        value_of = {tuple(sides): value for value, *sides in stored}
        assert [value_of[rule] for rule in listed(page)] == [value for value, *_ in stored[:20]]


def test_every_measure_is_downloaded_and_any_can_be_sorted_and_ranged(visit, site):
    page = visit("every", "rows=All")
    stored = site.con.sql(f"select {SIDES}, * from every_rules")
    numbers = [c for c, kind in zip(stored.columns, stored.types, strict=True) if kind == "double"]
    rules = {row[:2]: dict(zip(stored.columns, row, strict=True)) for row in stored.fetchall()}
    error = dict.fromkeys(["baseline_p_value", "improvement", "support_ratio"], 1e-5)
    error |= dict.fromkeys(["baseline_count", "excess_value"], 1e-9)
    rows = downloaded(page)
    assert (len(rows), len(numbers)) == (len(rules), 20)
    for row in rows:
        rule = rules[row["antecedent_label"], row["consequent_label"]]
        for column in numbers:
            assert math.isclose(float(row[column]), rule[column], rel_tol=error.get(column, 0))
    page.select_option(".pager .measure", "conviction")
    press(settled(page), "[data-column=conviction]")
    convictions = sorted((rule["conviction"] for rule in rules.values()), reverse=True)
    assert [rules[rule]["conviction"] for rule in listed(page)] == convictions[:20]
    press(page, ".ranges summary").fill("[name='min.conviction']", repr(convictions[30]))
    assert total(settled(page)) == sum(each >= convictions[30] for each in convictions)
    press(page, ".ranges summary")


@both_sizes
def test_a_rule_of_unknown_customers_says_so_in_sight(visit, size):
    page = visit("totals", "rows=All&by.half=0", size)
    notes = {left + right: note for left, right, *note in cells(page, cell="td.side bdi, .note")}
    caveat = "Holds only if its baskets with no customer are from different people."
    assert notes["ab"] == notes["ba"] == [caveat]
    assert caveat not in notes["cd"] + notes["dc"]
    assert page.locator("[data-column=excess_value]").count() == 1  # It ranks the shortlist.
    assert fits(page)


def test_ranges_are_exact_and_the_address_keeps_the_selection(visit, site):
    page = visit("shop")
    press(page, ".ranges summary")
    page.fill(
        "[name='min.confidence']", "28"
    )  # Rules lie on this bound, and 28 * 0.01 is above it.
    page.fill("[name='max.count']", "100")
    where = "confidence >= 0.28::double and count <= 100"
    stored = site.rows(f"select confidence, lift, adjusted_lift from shop_rules where {where}")
    assert min(stored)[0] == 0.28
    measures = ("confidence", "lift", "adjusted_lift")
    rows = downloaded(settled(page))
    assert sorted(tuple(float(row[each]) for each in measures) for row in rows) == sorted(stored)
    page.reload()
    page.wait_for_selector("nav")
    assert total(page) == len(stored)
    page.evaluate("history.back()")
    page.wait_for_function("() => !document.querySelector('.chips').textContent.includes('Count')")
    at_least = "select count(*) from shop_rules where confidence >= 0.28::double"
    assert [(total(page),)] == site.rows(at_least)


def test_the_keyboard_reaches_everything_and_keeps_its_place(visit, site):
    page = visit("shop")
    top = site.rows(f"select {SIDES} from shop_top_rules order by rank")

    def key(name):
        page.keyboard.press(name)
        return settled(page).evaluate("document.activeElement.textContent.trim()")

    page.focus(".skip")
    key("Enter")
    assert [key("Tab"), key("Tab"), key("Enter")] == ["Previous", "Next", "Next"]
    assert listed(page) == top[20:40]
    assert [key("Enter"), key("Enter")] == ["Next", "Next"]  # At the end, too.
    assert listed(page) == top[40:]
    page.focus("[data-column=lift]")
    assert [key("Tab"), key("Tab")] == [top[40][0], top[41][0]]
    page.evaluate("addEventListener('keydown', event => (cancelled = event.defaultPrevented))")
    key("Control+c")
    assert page.evaluate("cancelled") is False
    key("Enter")
    assert text(page, "dialog h2") == " → ".join(top[41])
    assert key("Escape") == top[41][0]
    assert "row=" not in page.url


def test_a_rule_is_said_in_words_beside_its_counts(visit, site):
    page = press(visit("shop"), "article .name >> nth=0")
    figures = "antecedent_label, consequent_label, f11, f10, f01, f00, baseline_count"
    [(left, right, f11, f10, f01, f00, expected)] = site.rows(
        f"select {figures} from shop_top_rules where rank = 1"
    )
    x = f11 + f10
    assert text(page, ".sentence") == (
        f"Of the {x} orders with {left}, {f11 / x:.1%} also have {right}, "
        f"against {expected / x:.1%} of comparable orders."
    )
    assert widths(page, "dialog")[0] == widths(page, "article")[0] == round(100 * f11 / x, 2)
    counts = [(f11, f10, x), (f01, f00, f01 + f00)]
    assert cells(page, ".contingency tbody tr")[:2] == [tuple(f"{n:,}" for n in r) for r in counts]
    page = visit("shop", "product=Whole+milk&side=left&min.adjusted_lift=5")
    assert ("Nappies + Whole milk", "Baby wipes", "A shorter rule does as well.") in cells(
        page, cell="td.side bdi, .note"
    )


@both_sizes
def test_a_click_on_any_arrow_dot_or_product_chooses_it(visit, site, size):
    page = visit("shop", size=size)
    page.wait_for_selector(DOTS_DRAWN)
    # What a click at the middle of each would reach. Real clicks follow, on a few.
    opened = page.evaluate("""async () => {
        const names = { arrow: [], dot: [] };
        for (const mark of document.querySelectorAll(".arrow circle, .dot")) {
            mark.scrollIntoView({ block: "center" });
            const { x, y, width, height } = mark.getBoundingClientRect();
            const at = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
            const reached = document.elementFromPoint(at.clientX, at.clientY);
            if (!mark.matches(".dot")) names.arrow.push(reached.parentNode === mark.parentNode);
            else {
                reached.dispatchEvent(new PointerEvent("mousemove", at));
                await null;
                await null;
                names.dot.push(document.querySelector(".tip").textContent.split(" · ")[0]);
            }
        }
        return names;
    }""")
    assert len(opened["arrow"]) > 20
    assert all(opened["arrow"])
    top = [" → ".join(r) for r in site.rows(f"select {SIDES} from shop_top_rules order by rank")]
    assert opened["dot"] == top
    arrow = page.text_content(".arrow >> nth=2").split(" · ")[0].strip()
    for mark, rule in ((".arrow >> nth=2", arrow), (".dot >> nth=3", top[3])):
        page.click(mark, force=True)
        assert text(settled(page), "dialog h2") == rule
        press(page, "dialog .close")
    assert text(press(page, "#links .product >> text=Gin"), "#product-view h2") == "Gin"


def test_on_a_phone_the_page_scrolls_and_a_row_shows_at_once(visit):
    page = visit("shop", size=PHONE)
    kept = page.locator(".scatter svg, .group svg >> nth=0").evaluate("""chart =>
        getComputedStyle(chart).touchAction === "auto" && ["wheel", "touchmove", "pointermove"]
            .map(kind => new Event(kind, { cancelable: true, bubbles: true }))
            .every(event => chart.dispatchEvent(event))
    """)
    assert kept
    page.locator(".scatter").hover()
    before = page.evaluate("scrollY")
    page.mouse.wheel(0, -300)
    page.wait_for_function("before => scrollY < before", arg=before)
    left, right = listed(page)[15]
    press(page, ".listing tbody tr >> nth=15 >> td.number >> nth=1")
    assert text(page, "dialog h2") == f"{left} → {right}"
    assert 0 <= page.locator("dialog h2").bounding_box()["y"] < 100
    assert fits(page)


def test_a_product_has_what_it_sells_what_sells_it_and_what_replaces_it(visit, site):
    def partners(product):
        page = visit("every", f"product={product}")
        return cells(page, ".partners > div", ".product")

    sells, sold_by, _, _ = partners("Salsa")
    assert (sells[0], sold_by[0]) == ("Tortilla chips", "Tortilla chips")
    [(orders,)] = site.rows("select count(distinct order_id) from order_lines")
    said = text(visit("every", "product=Spaghetti"), ".partners")
    assert f"From Bought with ({orders:,} orders), then Rules ({orders * 3 // 4:,} orders)" in said
    page = visit("every", "product=Salsa&min.confidence=99")
    assert f"Confidence ≥ 99% hides {len(sells)} product" in text(page, ".partners > div >> nth=0")
    assert partners("Whole milk")[:3] == [(), (), ("Oat drink",)]  # Its many rules are chance.
    follows = "select consequent[1] from every_top_sequence_rules where antecedent = [['Flour']]"
    assert set(partners("Flour")[3]) >= {item for (item,) in site.rows(follows)} != set()


def test_each_kind_of_result_has_its_own_run_and_sentences(visit, site):
    def first(view, query):
        page = visit("every", f"view={view}")
        return text(page, ".comparisons li >> nth=0"), site.rows(f"{query} limit 1")[0], page

    said, (expected,), _ = first(
        "negative_pairs", "select max(baseline_count) from every_negative_pairs"
    )
    assert f"Whole milk share no orders, where chance would give about {expected:.0f}." in said
    columns = "followed / occasions, median_gap"
    said, (rate, gap), page = first(
        "sequence_rules", f"select {columns} from every_top_sequence_rules order by rank"
    )
    assert f"within 14 days on {rate:.1%} of" in said
    assert f"The median wait was {gap:.3g} days." in said
    assert "2,499 customers" in text(page, ".figures")
    *_, followed, _, count, share = cells(page)[0]
    assert (followed, f"{count} ({share}) went on" in said) == (f"{rate:.1%}", True)
    page = visit("every", "view=negative_pairs")
    [run] = site.rows("select notes from sqlmine_runs where name = 'every' and verb = 'negative'")
    assert f"stand out from chance: {total(page)} of" in " ".join(run[0])
    [(matched,)] = site.rows("select count(distinct order_id) from every_matches")
    assert f"{matched} of the " in text(visit("every", "view=matches"), ".figures")
    said, (mean,), page = first("drivers", "select mean from every_top_drivers order by rank")
    assert f"the rate of “store=Station” is {mean:.1%}" in said
    assert [(total(page),)] == site.rows("select count(*) from every_top_drivers")
    said, (now, mined), _ = first(
        "validation", "select confidence, mined_confidence from every_validation order by rank"
    )
    assert f"{now:.1%} also have" in said
    assert f"against {mined:.1%} as mined. Holds" in said
    said, (hits,), _ = first("evaluation", "select hit_rate from every_evaluation order by k")
    assert f"find the hidden product in {hits:.1%}" in said
    said, _, page = first("related", "select 1")
    assert "of comparable orders" in said
    assert [(total(page),)] == site.rows("select count(*) from every_related where is_significant")
    for view in ("recommendations", "matches"):
        page = visit("every", f"view={view}&by.order_id=100008")
        stored = site.rows(f"select count(*) from every_{view} where order_id = 100008")
        assert [
            (
                total(
                    press(page, ".subsets >> text=All") if page.query_selector(".subsets") else page
                ),
            )
        ] == stored


@both_sizes
def test_every_view_fits_and_passes_an_accessibility_check(visit, size):
    try:
        axe = files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8")
    except ImportError:
        missing("needs axe-playwright-python")
    page = visit("every", size=size)
    views = page.locator("nav a").evaluate_all("all => all.map(link => link.hash.slice(1))")
    assert len(views) == 18
    for view in views:
        assert fits(visit("every", view, size)), view
        assert not re.search("undefined|NaN|null", page.inner_text("main")), view
    page.evaluate(f"() => {{ {axe} }}")
    check = """async () => (await axe.run({ resultTypes: ["violations"], preload: false }))
        .violations.filter(found => ["serious", "critical"].includes(found.impact))
        .map(found => [found.id, found.nodes[0].html])"""
    if size == DESKTOP:  # Between them, these have every component.
        for selection in ("max.count=400&min.lift=20", "view=changes&product=Gin", "view=profile"):
            assert visit("every", selection).evaluate(check) == [], selection
    else:
        assert visit("every", "product=Gin&min.lift=20", size).evaluate(check) == []
        assert press(page, ".partners .name >> nth=0").evaluate(check) == []


def test_one_store_of_120_is_chosen_everywhere(visit, site):
    page = visit("stores")
    low, high = site.rows("select min(min_count), max(min_count) from stores_segments")[0]
    assert f"{low}\u2013{high} baskets needed: each <store>'s threshold" in text(page, ".figures")
    assert page.locator("select.segment option").count() == 121
    page.select_option("select.segment", "77")
    [(n, threshold)] = site.rows('select #2, #3 from stores_segments where "<store>" = 77')
    assert text(settled(page), ".figures span") == (
        f"{n} baskets 4 rules {threshold} baskets needed: the threshold"
    )
    assert set(page.locator(".where").all_text_contents()) == {"<store>: 77"}
    assert all(title.endswith(": 77") for title in page.locator(".arrow").all_text_contents())
    page.wait_for_selector(DOTS_DRAWN)
    assert page.locator(".dot").count() == total(page) == 2
    assert {row[0] for row in cells(press(page, "nav >> text=Sets"))} == {"77"}
    assert "no <store> to choose by" in text(press(page, "nav >> text=Bought with"), ".notice")
    page = visit("stores", "by.<store>=77&product=a")
    assert set(page.locator("#product-view .where").all_text_contents()) == {"<store>: 77"}
    assert {row[0] for row in cells(visit("stores", "by.<store>=(none)"))} == {"(none)"}


def test_a_page_that_lacks_rows_keeps_each_items_best_and_says_so(visit, site):
    page = visit("cut", "rows=All")
    [(stored,)] = site.rows("select count(*) from cut_rules")
    assert f"holds 60 of the {stored:,} rows" in text(page, ".listing .notice")
    rows = downloaded(page)
    held = {
        (int(row["half"]), int(item))
        for row in rows
        for item in f"{row['antecedent_label']} + {row['consequent_label']}".split(" + ")
    }
    assert held == set(site.rows("select distinct half, item from cut_rule_items"))
    assert [(sum(row["rank"] != "" for row in rows),)] == site.rows(
        "select count(*) from cut_top_rules"
    )
    assert "may miss some" in text(visit("cut", "product=3"), "#product-view .notice")


def test_a_segment_says_why_it_is_empty_and_whether_it_is_whole(visit, site):
    def notices(store):
        return text(visit("uneven", f"by.store={store}&rows=All"), ".notice")

    assert "no two items share 5 of its 18 baskets" in notices(1)
    assert "a threshold of 5 baskets and min_confidence 0.8" in notices(2)
    assert notices("Nowhere") == "There is no store “Nowhere” in these results."
    assert "may miss" not in notices(9)
    [(stored,)] = site.rows("select count(*) from uneven_rules where store = 10")
    assert f"holds 58 of the {stored} rows of this segment" in notices(10)
    page = visit("uneven", "product=x")
    assert "may miss" not in text(page, ".notice")
    assert page.locator(".segment option").all_text_contents()[1:] == ["1", "2", "9", "10"]
    assert "min_confidence 0.8" in text(visit("uneven", "product=p"), ".partners .lead >> nth=0")


def test_an_empty_shortlist_is_said_at_the_top_and_nothing_is_drawn(visit):
    page = visit("chance", size=PHONE)
    assert text(page, ".notice").startswith("No rule stands out from chance")
    assert page.locator(".notice").bounding_box()["y"] < PHONE["height"] / 2
    assert page.locator("article, .arrow, .dot").count() == 0
    assert set(cells(page, cell=".note")) == {("May be chance.",)}


def test_what_changed_names_the_two_runs_and_each_cause(visit):
    page = visit("moved", "view=changes&rows=All")
    facts = cells(page, "#two-runs tbody tr", "th, td")
    assert {("All baskets", "400", "200"), ("min_confidence", "0.1", "0.5")} < set(facts)
    why = {
        left + right: "".join(note) for left, right, *note in cells(page, cell="td.side bdi, .note")
    }
    assert {rule: why[rule] for rule in ("ab", "cd", "ef", "fe", "xy")} == {
        "ab": "The source has fewer baskets.",
        "cd": "It became rarer.",
        "ef": "min_confidence rose.",
        "fe": "",
        "xy": "It became commoner.",
    }
    assert "did not finish (failed)" in text(page, ".notice")
    assert sorted(listed(visit("moved", "view=changes"))) == [("x", "y"), ("y", "x")]  # Stronger.


def truths(rule, half, runs):
    """Counted from the baskets: a rule's figures in each period, and that run's limits."""
    for period, options in zip(PERIODS, runs.values(), strict=True):
        baskets = [items for own, items in period if own == half]
        n, count = len(baskets), sum(set(rule) <= items for items in baskets)
        threshold = options.get("min_count") or math.ceil(options["min_support"] * n)
        confidence = count / max(sum(rule[0] in items for items in baskets), 1)
        yield {
            "support": count / n,
            "confidence": confidence,
            "threshold": threshold,
            "share": options.get("min_support", threshold / n),
            "minus_n": -n,
            "least": options.get("min_confidence", 0.1),
            "is_rare": count < threshold,
            "is_weak": confidence < options.get("min_confidence", 0.1),
        }


# Each reason for (a dropped|a new) rule: the test that it failed, and the figure that is to blame.
REASONS = {
    "It became (rarer|commoner)": ("is_rare", "support"),
    "Its confidence (fell|rose)": ("is_weak", "confidence"),
    "The threshold (rose|fell)": ("is_rare", "threshold"),
    "The threshold (rose|fell), as a share of the baskets": ("is_rare", "share"),
    "The source has (fewer|more) baskets": ("is_rare", "minus_n"),
    "min_confidence (rose|fell)": ("is_weak", "least"),
}


@pytest.mark.parametrize("name", COMPARED)
def test_each_reason_for_a_change_is_true_of_the_baskets(visit, name):
    page, runs = visit(name, "view=changes&rows=All"), COMPARED[name]
    rows = [row for row in downloaded(page) if row["status"] != "kept"]
    assert {row["status"] for row in rows} == {"new", "dropped"}
    meanings = [
        {re.sub(r"\((\w+)\|(\w+)\)", way, reason): each for reason, each in REASONS.items()}
        for way in (r"\1", r"\2")
    ]
    for row in rows:
        rule = int(row["antecedent_label"]), int(row["consequent_label"])
        is_new = row["status"] == "new"
        out, has = list(truths(rule, int(row["half"]), runs))[:: 1 if is_new else -1]
        blamed = set()
        for reason in re.findall(r" ?(.+?)\.", row["note"]):
            test, figure = meanings[is_new][reason]
            is_own = figure in ("support", "confidence")
            assert out[figure] < has[figure] if is_own else out[figure] > has[figure], row
            assert figure not in ("threshold", "minus_n") or out["share"] > has["share"], row
            blamed.add(test)
        failed = {test for test in ("is_rare", "is_weak") if out[test]}
        assert blamed == (failed if row["old_count"] else {"is_rare"}) <= failed, row
    counts = [int(count) for count in page.locator("#two-runs .bars b").all_text_contents()]
    lengths = [100 * count / max(counts) for count in counts]
    assert widths(page, "#two-runs") == pytest.approx(lengths, abs=0.01)


def test_a_profile_has_ends_plain_kinds_and_level_bars_for_steady_sales(visit, site):
    page = visit("every", "view=profile&sort=mean")
    stored = site.rows("select attribute, min_label, max_label from every_profile order by mean")
    rows = cells(page)
    assert [(row[0], row[4] or None, row[7] or None) for row in rows] == stored
    assert [row[1] for row in rows] == ["Number", "Number", "Date or time", "Category"]
    dates = page.locator("article", has_text="ordered_at")
    heights = dates.locator(".histogram i").evaluate_all("all => all.map(bar => bar.offsetHeight)")
    assert min(heights) > 0.75 * max(heights)
    counts = dates.locator(".bars b").all_text_contents()
    assert [(sum(int(count.replace(",", "")) for count in counts),)] == site.rows(
        "select count(*) from order_lines"
    )
    assert tuple(dates.locator(".ends span").all_text_contents()) == stored[2][1:]


@both_sizes
def test_hostile_names_stay_text_and_long_ones_whole(visit, size):
    page, names = visit("names", "rows=All", size), {*HOSTILE, *LONG}
    assert {side for rule in listed(page) for side in rule} == names
    assert set(page.locator("#links .product").all_text_contents()) == names
    assert fits(page)
    safe = {f"'{name}" if name.startswith("=") else name for name in names}
    assert {row["antecedent_label"] for row in downloaded(page)} == safe
    for name in (*HOSTILE[1:5], LONG[1]):
        assert (search(page, name), text(page, "#product-view h2")) == (2, name)
        assert fits(page)
    assert fits(press(page, ".listing .name >> nth=0"))
    assert {s for rule in listed(visit("names", "view=changes", size)) for s in rule} == names
    assert page.locator("#app img, #app script").count() == 0
    page = visit("names", "view=<b>&sort=constructor&page=-4&row=[7&min.lift=x&by.__proto__=1")
    assert total(page) == 8


def test_an_empty_table_says_why(visit):
    assert "none reaches min_confidence 0.99" in text(visit("empty"), ".notice")
    assert "No pair has a lift under 1" in text(visit("empty", "view=negative_pairs"), ".notice")
    assert text(visit("avoided"), "[aria-current]") == "Negative rules"


def test_the_page_says_only_what_the_baseline_allowed_for(visit):
    assert "among orders of the same size" in text(visit("shop"), ".overview")
    assert "among all baskets, as their sizes vary little" in text(visit("seasons"), ".overview")


def test_a_rule_that_moved_by_its_support_is_shown_by_that(visit):
    page = visit("seasons", "view=changes&rows=Weaker&product=a&side=left")
    said = "20.0% before (60 baskets), and 0.8% now (2 baskets). It grew weaker"
    assert said in text(page, ".comparisons")
    assert widths(page, ".comparisons") == [4, 100]
    page = visit("seasons", "view=changes&rows=Stronger&product=c&side=left")
    assert "under 3.3% before (under 10 baskets), and 27.2% now" in text(page, ".comparisons")


def test_a_validation_speaks_only_of_the_rules_that_it_tried(visit):
    assert "from before seasons_rules was" in text(visit("seasons", "view=validation"), ".notice")
    assert "Not confirmed" not in text(visit("seasons"), ".cards")
    assert "before remined_rules was" in text(visit("remined", "view=evaluation"), ".notice")
    assert text(visit("unconfirmed", "view=validation"), ".notice") == ""
    [(failed, doubt), (held,)] = cells(visit("unconfirmed"), ".cards article", "h3 bdi, .doubt")
    assert ("c" in failed, "a" in held, doubt.startswith("Not confirmed")) == (True, True, True)


def test_what_changed_counts_the_baskets_of_the_chosen_segment(visit):
    page = visit("same_count", "view=changes&by.half=0")
    assert ("150", "240") in cells(page, "#two-runs tbody tr")


def test_a_driver_that_rests_on_one_basket_says_so(visit):
    assert "May rest on one basket, of 9,000.00" in text(visit("lopsided"), ".comparisons .doubt")


def test_back_returns_to_the_search_before(visit):
    page = visit("shop")
    for product in ("Gin", "Salsa"):
        page.fill("#product", product)
        page.press("#product", "Enter")
    page.evaluate("history.back()")
    page.wait_for_function("() => location.hash != '#product=Salsa'")
    assert page.url.endswith("#product=Gin")


def test_a_run_with_columns_says_what_is_missing_and_mixes_in_no_old_rules(visit):
    page = visit("lean")
    assert "written without count, support, confidence" in text(page, ".notice")
    assert sorted(cells(page)) == [("x", "y", "1.00"), ("y", "x", "1.00")]
    assert text(press(page, ".listing .name >> nth=0"), "dialog dd") == "1.00"


def test_the_tables_of_the_last_release_open_whole(visit):
    page = visit("released")
    assert text(page, ".overview .lead").startswith("Lift is")
    views = page.locator("nav a").evaluate_all("all => all.map(link => link.hash.slice(1))")
    assert {"view=changes", "view=negative_pairs", "view=recommendations"} < set(views)
    for view in views[:-1]:
        assert not re.search("undefined|NaN|null", visit("released", view).inner_text("main"))
        assert total(page) > 0
