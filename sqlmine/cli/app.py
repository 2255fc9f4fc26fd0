"""The command group: which commands exist, and how each way of ending looks."""

import click

from sqlmine.cli.text import for_terminal
from sqlmine.cli.verbs import command_for
from sqlmine.errors import SqlmineError
from sqlmine.verbs import VERBS
from sqlmine.version import VERSION


def _other_commands() -> dict[str, click.Command]:
    from sqlmine.cli.commands import COMMANDS  # On first use, so that they cost a verb nothing.

    return COMMANDS


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*VERBS, *_other_commands()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return (
            command_for(VERBS[cmd_name]) if cmd_name in VERBS else _other_commands().get(cmd_name)
        )

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SqlmineError as error:
            click.echo(f"Error: {for_terminal(str(error))}", err=True)
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("Interrupted. The tables are whole.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="sqlmine")
def app() -> None:
    """Pattern mining that lives in the warehouse. Try: sqlmine demo"""
