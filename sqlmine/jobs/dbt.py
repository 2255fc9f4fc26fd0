"""The Python side of the `sqlmine` materialization, whose macros are in dbt_sqlmine/.

dbt calls `prepare` before a model's transaction begins, and `build` inside it.
"""

import dataclasses
import difflib
import importlib
import re
from typing import Any

from sqlmine.catalog import runlog
from sqlmine.catalog.destination import resolve
from sqlmine.engine.parsing import parse_name
from sqlmine.engine.quoting import name, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.jobs.file import check_keys, every_option, find_verb, scheduled_options
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.verbs.verb import Verb

_DECIDED_BY_DBT = {
    "db": "the profile's path",
    "into": "the model's alias and schema",
    "attach": "the profile's attach",
    "wait": "the profile's retries",
}
_NEAR = 0.72  # The least likeness of a misspelling, such as min_conf for min_confidence.
# Keys of dbt's adapters and plugins that are as like an option as that.
_OF_ADAPTERS = re.compile(
    "bind|column_types|fast|order_by|secret|target_lag|timeout|(datetime|file|float|table)_format"
)


def prepare(session: Any, model: dict[str, Any]) -> None:
    """Check the config, and create the log: two models' transactions would conflict over that."""
    _, options = _settings(session, model)
    with Workspace(WarehouseOptions(db=session)) as work:
        runlog.prepare(work, resolve(work, options.into))


def build(session: Any, model: dict[str, Any]) -> None:
    """Mine the model's query. The model is a view of the main table, so that dbt's own comments
    land there and leave the marks on sqlmine's tables alone."""
    verb, options = _settings(session, model)
    result = verb.execute(model["sql"].strip(), options)
    main = result.tables[verb.kinds(options)[0]]
    with Workspace(WarehouseOptions(db=session)) as work:
        # Unqualified, so that the view works under whatever name the database is attached.
        query = subquery("engine/tables.select", relation=name(main.parts[-1]))
        view, columns = name(*model["relation"]), work.columns(main)
        work.run("catalog/objects.replace", table=view, columns=columns, query=query, is_view=True)


def _is_meant_for(key: str, options: set[str]) -> bool:
    """Adapters and other packages keep keys in the config too. Only a near miss is a mistake."""
    is_jumbled = sorted(key) in map(sorted, options)
    is_near = difflib.get_close_matches(key.casefold(), options, cutoff=_NEAR)
    return not _OF_ADAPTERS.fullmatch(key) and bool(is_jumbled or is_near)


def _settings(session: Any, model: dict[str, Any]) -> tuple[Verb, WarehouseOptions]:
    """Options stand in the config itself, or under its meta.sqlmine."""
    resources = importlib.import_module("dbt.artifacts.resources")
    dbts_own = {field.name for field in dataclasses.fields(resources.ModelConfig)}
    config, known = model["config"], {"kind", *every_option()}
    keys = {k: v for k, v in config.items() if k not in dbts_own and _is_meant_for(k, known)}
    keys |= (config.get("meta") or {}).get("sqlmine", {})
    keys = {key: value for key, value in keys.items() if value is not None}
    if config.get("export") or "export" in keys:
        raise InputError(
            "`export` has no place in a dbt model, whose tables are not committed yet. Remove it, "
            f'and after dbt: "sqlmine export {name(*model["relation"][1:])} --db DB --to TARGET".'
        )
    check_keys(keys, known)
    for key in keys.keys() & _DECIDED_BY_DBT:
        raise InputError(f"`{key}` has no place in a dbt model. Set {_DECIDED_BY_DBT[key]}.")
    verb = find_verb(keys.get("kind", "rules"))
    values = {key: value for key, value in keys.items() if key in verb.options.declared()}
    if isinstance(values.get("rules"), str):
        parts = parse_name(values["rules"], "`rules`").parts
        if len(parts) == 1:  # A model beside this one.
            values["rules"] = str(quote(name(*model["relation"][:2], *parts)))
    into = str(quote(name(*model["relation"])))
    return verb, scheduled_options(verb, values | {"db": session, "into": into})
