import sys

from sqlmine.cli.table import print_table

TABLE = ["item", "count"], [["寿司", "7"], ["[b]green tea", "1,200"]], [False, True]


def test_columns_line_up_by_their_width_on_screen(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "15")  # No matter, as this is not a terminal.
    print_table(*TABLE)
    assert capsys.readouterr().out.splitlines() == [
        "item          count",
        "───────────────────",
        "寿司              7",
        "[b]green tea  1,200",
    ]


def test_a_narrow_terminal_wraps_text_and_keeps_numbers_whole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "15")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table(*TABLE)
    assert [line.split() for line in capsys.readouterr().out.splitlines()[-2:]] == [
        ["[b]green", "1,200"],
        ["tea"],
    ]
