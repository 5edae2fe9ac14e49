"""The command `mcp`."""

from pathlib import Path

import click

from declarative.app import AGENTS_PATIENCE, working_for_agent
from declarative.cli.options import enter, seconds
from rubberneck.errors import import_extra


def _variables(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [word.partition("=")[::2] for word in given]
    if not all(name and host for name, host in pairs):
        raise click.BadParameter("write a variable's name and the host that it is for, as in SHOP_KEY=api.example.org")
    return pairs


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--allow-private", is_flag=True, help="Let the agent reach this machine and its private networks.")
@click.option(
    "--env",
    "variables",
    multiple=True,
    metavar="NAME=HOST",
    callback=_variables,
    help="Let definitions send ${env.NAME} to HOST.",
)
@click.option(
    "--stall", callback=seconds, metavar="TIME", help="End a call that makes no progress for TIME. Default: 10m."
)
def mcp(folder: Path, allow_private: bool, variables: list[tuple[str, str]], stall: float | None) -> None:
    """Let an agent write, check and run definitions in FOLDER, by MCP over standard input and output."""
    import_extra("mcp.server.mcpserver", "mcp")
    from declarative.mcp.server import create_server

    enter(folder.expanduser())
    patience = stall or AGENTS_PATIENCE
    with working_for_agent(allows_private=allow_private, variables=variables, patience=patience) as secrets:
        create_server(secrets, patience).run()
