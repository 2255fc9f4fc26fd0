"""The command group: which commands exist, and how each way of ending looks."""

import importlib
import pkgutil

import click

from sqlmine.cli import commands
from sqlmine.cli.text import for_terminal
from sqlmine.cli.verbs import command_for
from sqlmine.errors import SqlmineError
from sqlmine.verbs import VERBS
from sqlmine.version import VERSION

# Loaded on first use, so that they cost the other commands nothing.
_OTHER_COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*VERBS, *_OTHER_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _OTHER_COMMANDS:
            module = importlib.import_module(f"{commands.__name__}.{cmd_name}")
            command: click.Command = module.command
            return command
        return command_for(VERBS[cmd_name]) if cmd_name in VERBS else None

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
