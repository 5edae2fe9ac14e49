"""The commands `validate` and `schema`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from declarative import app
from declarative.cli.options import set_option, sites_argument, var_option


@click.command()
@sites_argument
@click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", help="json prints one array of problems."
)
@var_option
@set_option
@click.pass_context
def validate(
    ctx: click.Context, sites: list[Path], format: str, vars: dict[str, str], overrides: dict[str, str]
) -> None:
    """Check definitions, without the network."""
    everything = []
    for site, own_vars in zip(sites, app.vars_by_site(sites, vars), strict=True):
        diagnostics = app.check(site, vars=own_vars, overrides=overrides)
        everything += diagnostics
        if format == "text":
            click.echo("\n".join([*map(str, diagnostics), f"{site}: {_verdict(diagnostics)}"]))
    if format == "json":
        click.echo(json.dumps([asdict(found) for found in everything], indent=2))
    ctx.exit(2 if any(found.severity == "error" for found in everything) else 0)


def _verdict(diagnostics: list[app.Diagnostic]) -> str:
    counts = {kind: sum(found.severity == kind for found in diagnostics) for kind in ("error", "warning")}
    parts = [f"{count} {kind}{'s' if count > 1 else ''}" for kind, count in counts.items() if count]
    return ", ".join(parts if counts["error"] else ["valid", *parts])


@click.command()
def schema() -> None:
    """Print the JSON Schema of definitions, for editors."""
    click.echo(json.dumps(app.schema(), indent=2))
