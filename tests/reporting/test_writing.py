"""Writing the report, and the items that it takes from the tables' labels."""

import re
from importlib.resources import files

from sqlmine.catalog.schema import result_tables
from sqlmine.reporting.items import Items
from tests.support import command


def split(*stored, is_sequence=False):
    items = Items({})
    sides = items.sides(stored, "run", is_sequence)
    labels = items.labels
    return [[[labels[n] if n >= 0 else f"~{labels[~n]}" for n in e] for e in s] for s in sides]


def test_a_sides_label_is_split_into_its_items():
    both = ("Tea, green, Jam", [["1", "2"]], None)
    assert split(both) == [[["1", "2"]]]  # Either name could have the comma.
    assert split(both, ("Jam", [["2"]], None))[0] == [["Tea, green", "Jam"]]
    assert split(("Tea, not Jam", [["1"]], ["2"])) == [[["Tea", "~Jam"]]]
    assert split(("not Jam", [[]], ["2"])) == [[["~Jam"]]]
    steps = ("{Tea, Jam} -> {Bun}", [["1", "2"], ["3"]], None)
    assert split(steps, is_sequence=True) == [[["Tea", "Jam"], ["Bun"]]]


def test_a_label_without_items_is_split_at_the_known_ones():
    found = split(
        ("Tea, green", [["1"]], None), ("Jam, Tea, green", None, None), (None, None, None)
    )
    assert found[1:] == [[["Jam", "Tea, green"]], []]


def test_two_items_with_one_label_stay_apart():
    items = Items({})
    march = items.sides([("Mug", [["1"]], None), ("Mug", [["2"]], None)], "march", False)
    july = items.sides([("Mug", [["3"]], None), ("Mug (2)", [["2"]], None)], "july", False)
    by_name = items.sides([("Mug", [["Mug"]], None)], "another", False)
    assert (march, july, by_name) == ([[[0]], [[1]]], [[[2]], [[1]]], [[[0]]])
    assert items.labels == ["Mug", "Mug (2)", "Mug (3)"]


def test_a_code_that_runs_label_differently_is_one_item():
    items = Items({"bare": "sku", "rules": "sku", "sequences": "sku", "aisles": "aisle"})
    runs = {"bare": "1", "rules": "Mug (1)", "sequences": "Mug", "aisles": "Kitchen"}
    found = [items.sides([(label, [["1"]], None)], run, False) for run, label in runs.items()]
    assert found == [[[[0]]], [[[0]]], [[[0]]], [[[1]]]]
    assert items.sides([("Mug", None, None)], "validation", False) == [[[0]]]
    assert (items.labels, items.codes) == (["Mug (1)", "Kitchen"], {0: "1", 1: "1"})


def test_a_reader_without_javascript_gets_the_shortlist(demo_run):
    ran, folder = demo_run
    assert "demo-report.html" in ran.stderr.splitlines()[-1]
    assert ">Baby wipes</td>" in (folder / "demo-report.html").read_text().split("</noscript>")[0]


def test_the_command_never_writes_over_a_database(shop):
    before = (shop / "demo.duckdb").read_bytes()
    line = ("report", "shop", "--db", "demo.duckdb", "--output")
    refused = command(*line, "demo.duckdb", cwd=shop)
    assert (refused.returncode, "in the way" in refused.stderr) == (2, True)
    assert command(*line, "site/shop.html", cwd=shop).returncode == 0
    assert [file.name for file in (shop / "site").iterdir()] == ["shop.html"]
    assert (shop / "demo.duckdb").read_bytes() == before


def test_every_kind_of_table_has_a_view():
    views = files("sqlmine.reporting").joinpath("assets/js/views")
    code = "".join(file.read_text("utf-8") for file in views.iterdir())
    kinds = {
        kind
        for kind, entry in result_tables().items()
        if not kind.startswith("top_") and not {"view_of", "stands_in_for"} & entry.keys()
    }
    assert kinds - set(re.findall(r"export (?:const|function) (\w+)", code)) == set()
