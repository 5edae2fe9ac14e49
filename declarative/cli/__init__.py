"""The `rubberneck-yaml` command. Each subcommand is imported when it is used, so that all of them start quickly."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import click

from declarative import app
from declarative.cli.options import VERBOSE
from rubberneck.errors import RubberneckError, UsageError, as_request_error
from rubberneck.version import VERSION

# Each command, with the module of this package that has it and its line in the help, which imports none of them.
_COMMANDS = {
    "demo": ("demo", "Scrape a practice shop on this machine."),
    "studio": ("studio", "Build a definition in your browser, by pointing and clicking."),
    "init": ("init", "Write a definition for a page."),
    "try": ("trial", "Show what a definition finds on one page."),
    "validate": ("validate", "Check definitions, without the network."),
    "explain": ("explain", "Show a definition's page graph and components."),
    "run": ("run", "Crawl a site, and write its items."),
    "serve": ("serve", "Run a folder's definitions as their schedules say."),
    "status": ("stored", "Show a site's runs, or how each of many sites stands."),
    "export": ("stored", "Write the last run's items from its store."),
    "changes": ("changes", "Show what is new, changed, gone or back."),
    "clean": ("stored", "Remove old runs."),
    "record": ("recordings", "Save a few pages with their items, for `test`."),
    "test": ("recordings", "Check a definition against its recordings, without the network."),
    "repair": ("repair", "Propose new selectors after a redesign."),
    "worker": ("worker", "Fetch and parse for a cluster run."),
    "mcp": ("mcp", "Let an agent write, check and run a folder's definitions."),
    "schema": ("validate", "Print the JSON Schema of definitions, for editors."),
    "doctor": ("doctor", "Show what is installed, and how to add what is missing."),
}


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # Or click would expand %NAME%, $NAME, ~ and * in every argument, even a quoted one.
        return super().main(*args, windows_expand_args=False, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            ctx.fail(f"unknown command '{cmd_name}'; {app.suggest(cmd_name, _COMMANDS)}")
        module = import_module(f"declarative.cli.{_COMMANDS[cmd_name][0]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        # It is None under `2>&-`.
        sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except BrokenPipeError:
            # The reader has gone, and Python would complain again when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(1)
        except Exception as error:
            ctx.exit(report_error(error, verbose=ctx.meta.get(VERBOSE, False)))


def report_error(error: Exception, *, verbose: bool, mask: Callable[[str], str] = str) -> int:
    """Show an error that ends a command, and give the exit status for it."""
    if isinstance(error, RubberneckError):
        message = str(error) if hasattr(error, "diagnostics") else f"error: {error}"
    elif verbose:
        from traceback import format_exception

        message = "".join(format_exception(error))
    else:
        message = f"error: {as_request_error(error)}"
    # An exception may quote a page. A definition's own tabs stay, for the carets under them.
    lines = mask(message).rstrip().split("\n")
    click.echo("\n".join("\t".join(map(app.printable, line.split("\t"))) for line in lines), err=True)
    return 2 if isinstance(error, UsageError) else 1


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="rubberneck")
def main() -> None:
    """Scrape a site from a short YAML definition. New here? Start with: rubberneck-yaml demo"""
