"""From a job's or a dbt model's keys to a verb and its options."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.verbs import VERBS
from sqlmine.verbs.verb import Verb


def every_option() -> set[str]:
    return {option for verb in VERBS.values() for option in verb.options.declared()}


def check_keys(keys: Iterable[str], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            hint = did_you_mean(key, known) or f" The keys: {listing(sorted(known), 80)}."
            raise InputError(f'There is no key "{key}".{hint}')


def find_verb(kind: object) -> Verb:
    if not isinstance(kind, str) or kind not in VERBS:
        found = "is missing" if kind is None else f"is {kind!r}"
        raise InputError(f"`kind` {found}. Give one of: {listing(VERBS)}.")
    return VERBS[kind]


def scheduled_options(verb: Verb, values: Mapping[str, Any]) -> WarehouseOptions:
    """A run that repeats tracks its changes, unless it asks for its main table alone."""
    tracks = "changes" in verb.options.declared() and "columns" not in values
    return verb.options.parse({"changes": True, **values} if tracks else values)
