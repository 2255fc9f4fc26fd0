"""The page's dictionary of items. Tables store a label for a whole side, which is split here."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

Side = list[list[int]]  # A list of item numbers for each element. An absent item n is ~n.
StoredSide = tuple[str | None, list[list[str]] | None, list[str] | None]  # Label, items, absent.


class Items:
    """An item is known by its label, which is all that some tables have. No two share one.

    Runs that read one column may label a code differently. It is then one item, with both labels.
    """

    def __init__(self, columns: Mapping[str, str]) -> None:
        self.labels: list[str] = []  # By number: the label to show.
        self.numbers: dict[str, int] = {}  # By label.
        self.codes: dict[int, str] = {}  # By number: the item itself, if it is not its label.
        self._columns = columns  # By run: where it read its items.
        self._seen: dict[tuple[str, str], int] = {}  # By that and the item: its number.
        self._owners: dict[str, tuple[str, str]] = {}  # By label: its first run and item.
        self._labels: dict[str, dict[str, str]] = defaultdict(dict)  # By run, and then by item.

    def sides(self, stored: Sequence[StoredSide], run_id: str, is_sequence: bool) -> list[Side]:
        """The shortest labels are split first, since they name the items of the longer ones."""
        found: list[Side] = [[] for _ in stored]
        for at in sorted(range(len(stored)), key=lambda at: len(stored[at][0] or "")):
            label, elements, absent = stored[at]
            texts = [] if label is None else label[1:-1].split("} -> {") if is_sequence else [label]
            if elements is None:
                found[at] = [self._by_label(text) for text in texts]
                continue
            if len(texts) != len(elements):
                texts = [""] * len(elements)
            found[at] = [
                self._by_item(text, present, absent or [], run_id)
                for text, present in zip(texts, elements, strict=True)
            ]
        return found

    def _by_item(self, label: str, present: list[str], absent: list[str], run_id: str) -> list[int]:
        """An item whose label cannot be told from its neighbours' is shown as itself."""
        items, known = [*present, *absent], self._labels[run_id]
        if unknown := [item for item in items if item not in known]:
            parts = [re.escape(known[item]) if item in known else "(.+)" for item in items]
            parts[len(present) :] = [f"not {part}" for part in parts[len(present) :]]
            if label == ", ".join(items):
                known.update(zip(items, items, strict=True))
            elif label.count(", ") == len(items) - 1 or len(unknown) == 1:
                split = re.fullmatch(", ".join(parts), label, re.DOTALL)
                known.update(zip(unknown, split.groups() if split else (), strict=False))
        numbers = [self._identify(known.get(item, item), item, run_id) for item in items]
        return [*numbers[: len(present)], *(~number for number in numbers[len(present) :])]

    def _by_label(self, label: str) -> list[int]:
        """A label splits at each comma, except inside the label of a known item."""
        pieces, numbers = label.split(", "), []
        while pieces:
            ends = range(len(pieces), 1, -1)
            end = next((end for end in ends if ", ".join(pieces[:end]) in self.numbers), 1)
            item, pieces = ", ".join(pieces[:end]), pieces[end:]
            numbers.append(self._number(item, item))
        return numbers

    def _identify(self, label: str, item: str, run_id: str) -> int:
        label, key = self._own(label, item, run_id), (self._columns.get(run_id, run_id), item)
        if key not in self._seen:
            self._seen[key] = self._number(label, item)
        number = self._seen[key]
        owns_label = self.numbers.setdefault(label, number) == number
        is_bare_code = self.labels[number] == item
        if owns_label and is_bare_code and label != item:
            self.labels[number], self.codes[number] = label, item
        return number

    def _own(self, label: str, item: str, run_id: str) -> str:
        """The label, with the item's code added if another item has it already.

        A run that mined the names themselves means the same items as one that mined their codes.
        """
        first_run, first = self._owners.setdefault(label, (run_id, item))
        is_same = first == item or (first_run != run_id and label in (first, item))
        return label if is_same else self._own(f"{label} ({item})", item, run_id)

    def _number(self, label: str, item: str) -> int:
        number = self.numbers.setdefault(label, len(self.labels))
        if number == len(self.labels):
            self.labels.append(label)
        if item != label:
            self.codes[number] = item
        return number
