"""The README's speed figures and chart, from the `auto` table in performance.md."""

import re
import statistics
from html import escape
from pathlib import Path

_PAGE = Path(__file__).with_name("performance.md")
_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 680, 220, 50, 30, 22
_INK, _BAR = "#767c85", "#3b82c4"  # Mid tones: the page may be light or dark.


def ratios() -> list[tuple[str, float]]:
    """Each job, and its ratio."""
    section = re.search(
        r"^## [^\n]*\(`auto`\)\n.*?^(\|.*?\|)\n(?!\|)", _PAGE.read_text("utf-8"), re.M | re.S
    )
    headings, _, *rows = ([c.strip() for c in line.split("|")] for line in section[1].split("\n"))
    job, ratio = headings.index("Job"), headings.index("Ratio")
    return [(row[job], float(row[ratio].removesuffix("x"))) for row in rows]


def sentence() -> str:
    values = [ratio for _, ratio in ratios()]
    return (
        f"Table to table on 2 cores, sqlmine is {statistics.geometric_mean(values):.1f} times as "
        "fast as the fastest of rusket, PyFIM and mlxtend,\n"
        f"as a geometric mean of {len(values)} jobs that range from {min(values):.1f} to "
        f"{max(values):.1f} times."
    )


def chart() -> str:
    jobs = ratios()
    unit = (_WIDTH - _LEFT - _RIGHT) / max(1, *(ratio for _, ratio in jobs))
    bottom, peer = _TOP + _ROW * len(jobs), _LEFT + unit
    title = "Times as fast as the fastest other miner"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + 22}" '
        f'viewBox="0 0 {_WIDTH} {bottom + 22}" role="img" font-family="sans-serif" font-size="14" '
        f'fill="{_INK}">',
        f"<title>{title}</title>",
        f'<text x="{_LEFT}" y="17" font-weight="bold">{title}</text>',
    ]
    for row, (job, ratio) in enumerate(jobs):
        y, label = _TOP + _ROW * row, escape(", ".join(job.split(", ")[:2]))
        lines += [
            f'<text x="{_LEFT - 8}" y="{y + 13}" text-anchor="end">{label}</text>',
            f'<rect x="{_LEFT}" y="{y}" width="{ratio * unit:.0f}" height="16" fill="{_BAR}"/>',
            f'<text x="{_LEFT + ratio * unit + 6:.0f}" y="{y + 13}">{ratio:.1f}x</text>',
        ]
    lines += [
        f'<path d="M{peer:.0f} {_TOP - 4}V{bottom + 2}" stroke="#d98a1f" stroke-width="2"/>',
        f'<text x="{peer:.0f}" y="{bottom + 17}" text-anchor="middle">equal speed</text>',
        "</svg>\n",
    ]
    return "\n".join(lines)
