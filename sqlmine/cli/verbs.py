"""A command for each verb, built from its declared options."""

from typing import Any

import click

from sqlmine.cli import rows
from sqlmine.cli.progress import watch
from sqlmine.cli.summary import print_summary
from sqlmine.cli.text import flag, for_terminal
from sqlmine.engine.connect import default_database
from sqlmine.engine.parsing import looks_like_statement, parse_condition
from sqlmine.inputs.files import is_file
from sqlmine.inputs.source import default_name, tables_read
from sqlmine.options.declare import Option
from sqlmine.verbs import VERBS
from sqlmine.verbs.verb import Verb


class _VerbCommand(click.Command):
    """Its help lists the options under their groups' headings, as the manual does."""

    def get_help(self, ctx: click.Context) -> str:
        # Not as the command is built: telling options from other words loads every verb.
        return for_terminal(super().get_help(ctx))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        flags = {each.name: each for each in self.get_params(ctx) if isinstance(each, click.Option)}
        sections = {
            group.value: [flags.pop(option.name) for option in options if option.name in flags]
            for group, options in VERBS[str(self.name)].options.grouped().items()
        }
        for heading, section in (sections | {"What to print": list(flags.values())}).items():
            with formatter.section(heading):
                formatter.write_dl([row for each in section if (row := each.get_help_record(ctx))])


def _all_of(context: click.Context, _: click.Parameter, conditions: tuple[str, ...]) -> str | None:
    if len(conditions) < 2:
        return next(iter(conditions), None)
    return " and ".join(str(parse_condition(each, "A condition")) for each in conditions)


def parameter(option: Option) -> click.Option:
    """Values pass through as text: the option's own declaration checks them."""
    is_condition = option.kind.metavar == "CONDITION"
    negation = f"/--no-{flag(option.name)[2:]}" if option.default is True else ""
    return click.Option(
        [flag(option.name) + negation, option.name],
        metavar=option.kind.metavar,
        multiple=option.kind.repeats or is_condition,
        callback=_all_of if is_condition else None,
        is_flag=not option.kind.metavar or None,
        default=None,
        help=option.full_help,
    )


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, ())}


def _reads_a_file(source: str) -> bool:
    if is_file(source) or not looks_like_statement(source):
        return is_file(source)
    return any(is_file(table.name) for table in tables_read(source))


def command_for(verb: Verb) -> click.Command:
    first, declared = verb.first_argument, verb.options.declared()

    def run(source: str, show_sql: bool, **values: Any) -> None:
        view = rows.View(
            **{each.name: values.pop(each.name) for each in rows.PARAMETERS if each.name}
        )
        values = given(values)
        values.setdefault("db", default_database())
        # The next run of a stream reads another file, and must find the same name.
        if "into" not in values and not (verb.name == "stream" and _reads_a_file(source)):
            values["into"] = values.get(first or "") or default_name(source)
        run_verb(verb, source, values, view, show_sql=show_sql)

    return _VerbCommand(
        verb.name,
        callback=run,
        short_help=verb.summary,
        help=f"{verb.summary}\n\nSOURCE is a table or view, one SELECT, or a file."
        + (f" NAME: {declared[first].help}" if first else ""),
        params=[
            *([click.Argument([first], metavar="NAME")] if first else []),
            click.Argument(["source"]),
            *(parameter(option) for option in declared.values() if option.name != first),
            *rows.PARAMETERS,
            click.Option(["--show-sql"], is_flag=True, help="Print each statement as it runs."),
        ],
    )


def run_verb(
    verb: Verb, source: str, values: dict[str, Any], view: rows.View, *, show_sql: bool = False
) -> None:
    options = verb.options.parse(values)
    view.check(verb, options)
    with watch(show_sql=show_sql) as observer:
        result = verb.execute(source, options, observer)
    with result:
        shown = rows.print_rows(result, next(iter(verb.tables(options))), view)
        print_summary(result, options.db, shown)
