"""The commands `record` and `test`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import click

from declarative.app import Difference, RecordedPage, Site, words
from declarative.cli import report_error
from declarative.cli.options import set_option, sites_argument, var_option, verbose_option
from rubberneck.errors import RubberneckError

_MOST_PER_SUBJECT = 3
# How much of a long value is shown, and how much of that comes before the place where the two part.
_WIDTH = 160
_LEAD = 30


@click.command()
@click.argument("site", type=click.Path(path_type=Path))
@click.option("--pages", type=click.IntRange(1, 100), default=3, metavar="N", help="Pages of each page type (3).")
@var_option
@set_option
@verbose_option
def record(site: Path, pages: int, vars: dict[str, str], overrides: dict[str, str], verbose: bool) -> None:
    """Save a few pages of each page type with their items and links, for `test` and `repair`."""
    recorded = Site(site, vars=vars, overrides=overrides).record(pages)
    for page in recorded.pages:
        _say(f"{page.name}: {_totals([page])} from {page.url}")
    for warning in recorded.warnings:
        _say(warning)
    _say(f"Recorded {words.counted(len(recorded.pages), 'page')} in {recorded.folder}.")
    _say(f"To check the definition against them: rubberneck-yaml test {words.shell_word(site)}")


@click.command()
@sites_argument
@verbose_option
@click.pass_context
def test(ctx: click.Context, sites: list[Path], verbose: bool) -> None:
    """Check each SITE against its recordings, without the network."""
    worst = 0
    for site in sites:
        try:
            status = _test(site, verbose)
        except RubberneckError as error:
            status = report_error(error, verbose=verbose)
        worst = max(worst, status)
    ctx.exit(worst)


def _test(site: Path, verbose: bool) -> int:
    comparison = Site(site).test()
    for page in comparison.pages:
        if page.name not in comparison.differences:
            continue
        _show(f"{comparison.folder / page.name} ({page.url})")
        if page.is_edited:
            _show("  this file was edited or damaged after it was recorded")
        for line in _lines(comparison.differences[page.name], everything=verbose):
            _show(f"  {line}")
    for name in comparison.unrecorded:
        _show(f"{site}: the page type '{name}' has no recording, and was not checked.")
    pages = words.counted(len(comparison.pages), "page")
    if comparison.differences:
        _show(f"{site}: differences on {len(comparison.differences)} of {pages}. If you meant them, record again.")
        return 1
    _show(f"{site}: {pages} as recorded, with {_totals(comparison.pages)}.")
    return 0


def _lines(differences: Sequence[Difference], *, everything: bool) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for difference in differences:
        counts[difference.subject] += 1
        if not everything and counts[difference.subject] > _MOST_PER_SUBJECT:
            continue
        was, now = difference.was, difference.now
        if not everything:
            was, now = _excerpts(was, now)
        yield difference.place
        if was:
            yield f"  recorded: {was}"
        if now:
            yield f"  now:      {now}"
    for subject, count in counts.items():
        if not everything and count > _MOST_PER_SUBJECT:
            yield f"{subject}: {count - _MOST_PER_SUBJECT:,} more, which -v shows"


def _excerpts(was: str, now: str) -> tuple[str, str]:
    """Cut long values, from shortly before the place where they part."""
    same = next((place for place, (old, new) in enumerate(zip_longest(was, now)) if old != new), 0)
    start = max(0, same - _LEAD) if max(len(was), len(now)) > _WIDTH else 0

    def cut(text: str) -> str:
        before = "..." if start else ""
        after = "..." if len(text) > start + _WIDTH else ""
        return before + text[start : start + _WIDTH] + after

    return cut(was), cut(now)


def _totals(pages: Sequence[RecordedPage]) -> str:
    items = sum(page.items for page in pages)
    links = sum(page.links for page in pages)
    return f"{words.counted(items, 'item')} and {words.counted(links, 'link')}"


def _say(line: str) -> None:
    click.echo(words.printable(line), err=True)


def _show(line: str) -> None:
    click.echo(words.printable(line))
