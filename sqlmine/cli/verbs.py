"""A command for each verb, built from its declared options."""

from typing import Any

import click

from sqlmine.cli.messages import flag, say, summary, with_flags
from sqlmine.cli.progress import watch
from sqlmine.cli.rows import PARAMETERS, ordering, print_rows
from sqlmine.engine.connect import default_database
from sqlmine.engine.parsing import looks_like_statement, parse_condition
from sqlmine.inputs.files import is_file
from sqlmine.inputs.source import default_name, tables_read
from sqlmine.options.declare import Option
from sqlmine.options.kinds import CONDITION
from sqlmine.verbs.verb import SOURCE, Verb


class VerbCommand(click.Command):
    def __init__(self, verb: Verb) -> None:
        self._verb = verb
        first, declared = verb.first_argument, verb.options.declared()
        super().__init__(
            verb.name,
            callback=self._run,
            short_help=verb.summary,
            help=f"{verb.summary}\n\nSOURCE is a table or view, one SELECT, or a file."
            + (f" NAME: {declared[first].help}" if first else ""),
            params=[
                *([click.Argument([first], metavar="NAME")] if first else []),
                click.Argument(["source"]),
                *(parameter(option) for option in declared.values() if option.name != first),
                *PARAMETERS,
            ],
        )

    def _run(
        self, source: str, limit: int, format: str, order_by: str, show_sql: bool, **values: Any
    ) -> None:
        verb = self._verb
        SOURCE.parse(source)  # Before a name is made of it.
        given = {name: value for name, value in values.items() if value not in (None, ())}
        given.setdefault("db", default_database())
        # The next run of a stream reads another file, and must find the same name.
        if "into" not in given and not (verb.name == "stream" and _reads_a_file(source)):
            given["into"] = given.get(verb.first_argument or "") or default_name(source)
        options = verb.options.parse(given)
        kind, columns = next(iter(verb.tables(options).items()))
        order = ordering(order_by, columns)  # An unknown column is refused before the run.
        with watch(show_sql=show_sql) as observer:
            result = verb.execute(source, options, observer)
        with result:
            print_rows(result, kind, order, limit, format)
            say(with_flags("\n".join(summary(result, options.db))))

    def get_help(self, ctx: click.Context) -> str:
        return with_flags(super().get_help(ctx))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Under their groups' headings, as in the manual."""
        flags = {each.name: each for each in self.get_params(ctx) if isinstance(each, click.Option)}
        sections = {
            group.value: [flags.pop(option.name) for option in options if option.name in flags]
            for group, options in self._verb.options.grouped().items()
        }
        for heading, section in (sections | {"What to print": list(flags.values())}).items():
            with formatter.section(heading):
                formatter.write_dl([row for each in section if (row := each.get_help_record(ctx))])


def parameter(option: Option) -> click.Option:
    """Values pass through as text: the option's own declaration checks them."""
    is_condition = option.kind is CONDITION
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


def _all_of(context: click.Context, _: click.Parameter, conditions: tuple[str, ...]) -> str | None:
    if len(conditions) < 2:
        return next(iter(conditions), None)
    return " and ".join(str(parse_condition(each, "A condition")) for each in conditions)


def _reads_a_file(source: str) -> bool:
    if is_file(source) or not looks_like_statement(source):
        return is_file(source)
    return any(is_file(table.name) for table in tables_read(source))
