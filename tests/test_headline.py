from pathlib import Path

from docs import headline

PAGE = """## Itemsets (`auto`)

| Job | Rows | Ratio | Target |
|---|--:|--:|--:|
| a & b | 1,000 | 2.00x | 2x |
| c | 5 | 8.00x | 2x |

## Other

| Job | Ratio |
|---|--:|
| d | 99.00x |
"""


def test_the_chart_is_current():
    stored = Path(headline.__file__).with_name("speed.svg").read_text("utf-8")
    assert stored == headline.chart(), "run: make docs"


def test_the_headline_comes_from_the_auto_table_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(headline, "_PAGE", tmp_path / "performance.md")
    (tmp_path / "performance.md").write_text(PAGE)
    assert headline.ratios() == [("a & b", 2), ("c", 8)]
    assert "4.0 times as fast" in headline.sentence()
    assert "a &amp; b" in headline.chart()
