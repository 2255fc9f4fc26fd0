"""The speed figures of the README and performance.md, from the tables in benchmarks/README.md."""

import statistics
from html import escape
from operator import itemgetter
from pathlib import Path

from benchmarks.page import PAGE, recorded

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 680, 300, 50, 30, 22
_INK, _BAR = "#767c85", "#3b82c4"  # Mid tones: the page may be light or dark.


def ratios(suite: str, page: Path = PAGE) -> list[tuple[str, float]]:
    """Each job, and how many times as fast as its rival sqlmine is."""
    return [(row["Job"], float(row["Ratio"].removesuffix("x"))) for row in recorded(suite, page)]


def sentence(page: Path = PAGE) -> str:
    jobs = ratios("command", page)
    (least_job, least), (most_job, most) = (pick(jobs, key=itemgetter(1)) for pick in (min, max))
    return (
        f"As a whole command on 2 cores, sqlmine runs at {_mean(jobs):.1f} times the speed of a "
        f"script around the fastest other miner.\nThat is the geometric mean of {len(jobs)} files, "
        f"from {least:.1f} times on {_size(least_job)} to {most:.1f} times on {_size(most_job)}."
    )


def warm_sentence(page: Path = PAGE) -> str:
    jobs = ratios("auto", page)
    return (
        "In a warm process, from table to table, with whole numbers for items and only the other "
        f"miner's columns, it is\n{_mean(jobs):.1f} times as fast as the fastest of rusket, PyFIM "
        f"and mlxtend, as a geometric mean of {len(jobs)} jobs."
    )


def _mean(jobs: list[tuple[str, float]]) -> float:
    return statistics.geometric_mean(ratio for _, ratio in jobs)


def _size(job: str) -> str:
    return job.rpartition(", ")[2]


def command_seconds() -> str:
    """A table of each verb's seconds as a command, with a column for each size of source."""
    by_verb: dict[str, dict[str, str]] = {}
    for row in recorded("interfaces"):
        verb, size = row["Job"].split(", ")
        by_verb.setdefault(verb, {})[size] = f"{float(row['command']):.1f} s"
    sizes = by_verb["rules"]
    lines = [f"| Command | {' | '.join(sizes)} |", "|---" + "|--:" * len(sizes) + "|"]
    lines += [f"| `{verb}` | {' | '.join(cells.values())} |" for verb, cells in by_verb.items()]
    return "\n".join(lines)


def seconds_at_scale() -> str:
    lines = ["| Source, and `memory_limit` | Time | Peak memory |", "|---|--:|--:|"]
    for row in recorded("scale"):
        lines.append(f"| {row['Job']} | {float(row['Seconds']):.1f} s | {row['Peak MB']} MB |")
    return "\n".join(lines)


PARTS = {
    "headline": sentence,
    "warm headline": warm_sentence,
    "command seconds": command_seconds,
    "seconds at scale": seconds_at_scale,
}


def chart(page: Path = PAGE) -> str:
    jobs = ratios("command", page)
    unit = (_WIDTH - _LEFT - _RIGHT) / max(1, *(ratio for _, ratio in jobs))
    bottom, peer = _TOP + _ROW * len(jobs), _LEFT + unit
    title = "The whole command: times the speed of the script"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + 22}" '
        f'viewBox="0 0 {_WIDTH} {bottom + 22}" role="img" font-family="sans-serif" font-size="14" '
        f'fill="{_INK}">',
        f"<title>{title}</title>",
        f'<text x="{_LEFT}" y="17" font-weight="bold">{title}</text>',
    ]
    for row, (job, ratio) in enumerate(jobs):
        y, label = _TOP + _ROW * row, escape(job)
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
