"""Placing a network's nodes, in pixels, so that their labels stay apart."""

import math
from dataclasses import dataclass
from typing import Any

WIDTH = 1120
_ROOM = (124, 66)  # For a node and its label.
_RING = 5  # Up to this many nodes read best as a ring.


@dataclass(frozen=True)
class Place:
    x: float
    y: float
    group: int  # Nodes that edges join are one group.
    is_on_top: bool  # Its edges lead down, so there is more room above it.


def place(edges: list[tuple[str, str]]) -> tuple[dict[str, Place], int]:
    """Each node's place, and the height needed. The groups go in rows, the largest first."""
    import networkx  # type: ignore[import-untyped]

    # Numbered, because the order of a set of strings, and so the layout, would vary by process.
    nodes = list(dict.fromkeys(node for edge in edges for node in edge))
    graph = networkx.Graph((nodes.index(a), nodes.index(b)) for a, b in edges)
    groups = sorted(map(sorted, networkx.connected_components(graph)), key=len, reverse=True)
    points = [_spread(graph.subgraph(group), group) for group in groups]
    widths, heights = zip(*((each.max(axis=0) + _ROOM).tolist() for each in points), strict=True)
    rows: list[list[int]] = [[]]
    for number, width in enumerate(widths):
        if rows[-1] and sum(widths[each] for each in rows[-1]) + width > WIDTH:
            rows.append([])
        rows[-1].append(number)
    places, top = {}, 0.0
    for row in rows:
        gap = (WIDTH - sum(widths[number] for number in row)) / len(row)
        left, tallest = gap / 2, max(heights[number] for number in row)
        for number in row:
            corner = (left + _ROOM[0] / 2, top + (tallest - heights[number] + _ROOM[1]) / 2)
            placed = (points[number] + corner).round(1).tolist()
            at = dict(zip(groups[number], placed, strict=True))
            for node, (x, y) in at.items():
                is_on_top = sum(at[other][1] - y for other in graph[node]) > 1
                places[nodes[node]] = Place(x, y, number, is_on_top)
            left += widths[number] + gap
        top += tallest + 10
    return places, math.ceil(top)


def _spread(graph: Any, group: list[int]) -> Any:
    """The points of one group, from the corner of its box."""
    import networkx
    import numpy as np

    if len(group) <= _RING:
        around = list(networkx.dfs_preorder_nodes(graph, group[0]))
        turns = np.array([around.index(node) + 0.5 for node in group]) * math.tau / len(group)
        points = np.column_stack([-np.sin(turns), np.cos(turns)]) * (44 + 11 * len(group), 50)
        return points - points.min(axis=0)
    sprung = networkx.spring_layout(graph, pos=networkx.circular_layout(group), iterations=200)
    points = np.array([sprung[node] for node in group])
    points = points @ np.linalg.svd(points - points.mean(axis=0))[2].T  # Lay it lengthwise.
    points -= points.min(axis=0)
    points /= np.maximum(points.max(axis=0), 1e-3)
    # Each node takes the nearest free cell of a grid, whose alternate rows are offset.
    across = min(math.ceil(math.sqrt(len(group) * 2)), WIDTH // _ROOM[0] - 1)
    down = math.ceil(1.7 * len(group) / across)
    cells = np.array([(x + y % 2 / 2, y + x % 2 / 5) for y in range(down) for x in range(across)])
    points *= cells.max(axis=0)
    for node in np.argsort([-graph.degree[each] for each in group], kind="stable"):
        nearest = np.linalg.norm(cells - points[node], axis=1).argmin()
        points[node], cells = cells[nearest], np.delete(cells, nearest, axis=0)
    return (points - points.min(axis=0)) * _ROOM
