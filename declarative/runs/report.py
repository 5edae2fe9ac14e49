"""A summary as one self-contained HTML page. It has no script, and loads nothing."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

from declarative.runs.health import fill
from declarative.runs.summary import Summary
from declarative.runs.text import HEADINGS
from declarative.runs.wording import counted, percent, span
from rubberneck.export.dataset import Dataset

_SAMPLES, _EXAMPLES, _LONGEST_TEXT, _MOST_POINTS = 10, 10, 300, 400
_STYLE = """
:root { color-scheme: light dark; --line: #8884; --soft: #8882; --good: #1a7f4b; --bad: #c4392b; --blue: #2f6fd0 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin-top: 2rem; font-size: 1.15rem } .soft { opacity: .65 }
.verdict { border-left: 6px solid var(--bad); background: var(--soft); padding: .6rem 1rem; margin: 1rem 0 }
.verdict.healthy { border-color: var(--good) } .verdict b { font-size: 1.2rem; text-transform: capitalize }
.totals { display: flex; flex-wrap: wrap; gap: 2.5rem } .totals b { display: block; font-size: 1.6rem }
.scroll { overflow-x: auto } table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .7rem; border-bottom: 1px solid var(--line) }
td { overflow-wrap: anywhere; min-width: 4rem } .samples td { min-width: 7rem; font-size: 13px }
meter { width: 9rem; margin-right: .5rem } .fell { color: var(--bad); font-weight: bold }
svg { width: 100%; height: auto } svg text { fill: currentColor; font-size: 12px }
"""


class _Markup(str):
    """Text that is already HTML. All other text is escaped."""


def render_report(summary: Summary, timeline: Sequence[tuple[int, int, int]], dataset: Dataset, mask: Any) -> str:
    """`mask` hides secrets in the sample items."""
    title = _text(f"{summary.name}, run {summary.run}")
    totals = {"items": summary.items, "pages": summary.pages, "failed requests": summary.failed}
    body = [
        f"<h1>{title}</h1><p class=soft>Started {_text(summary.started_at[:19].replace('T', ' '))} UTC</p>",
        _verdict(summary),
        "<div class=totals>",
        *(f"<div><b>{count:,}</b>{name}</div>" for name, count in totals.items()),
        f"<div><b>{span(summary.seconds)}</b>of crawling</div></div>",
        "<h2>Pages over time</h2>",
        _chart(timeline, summary),
        *_fields(summary),
        *_failures(summary),
        *_notes(summary),
        *_samples(dataset, mask),
    ]
    return (
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{title}</title><style>{_STYLE}</style>\n" + "\n".join(body) + "\n</html>\n"
    )


def _verdict(summary: Summary) -> str:
    points = [*summary.problems, *summary.output_notes]
    points += [f"Ended early: {summary.ending}"] if summary.ending else []
    points += [f"Wrote {', '.join(summary.outputs)}"] if summary.outputs else []
    listed = "".join(f"<li>{_text(point)}</li>" for point in points)
    return f"<div class='verdict {summary.state}'><b>{summary.state}</b>{listed and f'<ul>{listed}</ul>'}</div>"


def _chart(timeline: Sequence[tuple[int, int, int]], summary: Summary) -> str:
    seconds, most = max(summary.seconds, 0.001), max(summary.pages, 1)
    points = [(0, 0, 0), *timeline[:: len(timeline) // _MOST_POINTS + 1], *timeline[-1:]]
    line = " ".join(f"{60 + 830 * min(at / seconds, 1):.1f},{190 - 175 * pages / most:.1f}" for at, pages, _ in points)
    return (
        f"<svg viewBox='0 0 900 215' role=img aria-label='{counted(summary.pages, 'page')} in {span(seconds)}'>"
        "<path d='M60 15V190H890' fill='none' stroke='currentColor' opacity='.4'/>"
        f"<polyline points='{line}' fill='none' stroke='var(--blue)' stroke-width='2.5'/>"
        f"<text x=52 y=20 text-anchor=end>{most:,}</text><text x=52 y=194 text-anchor=end>0</text>"
        f"<text x=890 y=208 text-anchor=end>{span(seconds)}</text></svg>"
    )


def _fields(summary: Summary) -> Iterator[str]:
    for name in summary.tables | summary.baseline:
        table, earlier = summary.tables.get(name), summary.baseline.get(name)
        rows = []
        for field in (table["filled"] if table else {}) | (earlier["filled"] if earlier else {}):
            now, was = fill(table, field), fill(earlier, field)
            rows.append([field, _share(now, fell=now < was - 0.1), _share(was) if earlier else "none to compare"])
        if rows:
            yield f"<h2>Fields of {_text(name)}</h2>"
            now_items = counted(table["items"] if table else 0, "item")
            was_items = f" ({counted(earlier['items'], 'item')})" if earlier else ""
            yield _table(["Field", f"This run ({now_items})", f"Last healthy run{was_items}"], rows)


def _share(share: float, *, fell: bool = False) -> _Markup:
    return _Markup(f"<meter value={share:.3f}></meter><span{' class=fell' * fell}>{percent(share)}</span>")


def _failures(summary: Summary) -> Iterator[str]:
    yield "<h2>Failures</h2>"
    rows = [
        [
            one["reason"],
            f"{one['count']:,}",
            _lines(_joined(e["url"], e["detail"]) for e in one["examples"]),
            one["hint"],
        ]
        for one in summary.failures
    ]
    yield _table(["Reason", "Count", "Examples", "See"], rows) if rows else "<p>None.</p>"


def _notes(summary: Summary) -> Iterator[str]:
    for kind, heading in HEADINGS.items():
        rows = []
        for note in (note for note in summary.notes if note["kind"] == kind):
            dead = [link for link in summary.dead_links if kind == "dead" and link["reason"] == note["reason"]]
            examples = [f"{link['url']}, linked from {link['found_on']}" for link in dead]
            examples = examples or [_joined(note["url"], note["example"])]
            rows.append([note["reason"], f"{note['count']:,}", _lines(examples), note["hint"]])
        if rows:
            yield f"<h2>{heading}</h2>"
            yield _table(["Reason", "Count", "Examples", "See"], rows)


def _samples(dataset: Dataset, mask: Any) -> Iterator[str]:
    samples: defaultdict[str, list[list[str]]] = defaultdict(list)
    wanted = sum(min(table.count, _SAMPLES) for table in dataset.tables.values())
    for name, item in dataset.rows():
        if len(samples[name]) < _SAMPLES:
            samples[name].append([_cell(mask(value)) for value in item.values()])
            if not (wanted := wanted - 1):
                break
    for name, rows in samples.items():
        yield f"<h2>The first items of {_text(name)}</h2>"
        yield _table(dataset.tables[name].columns, rows, "samples")


def _cell(value: Any) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _joined(*parts: str) -> str:
    return ": ".join(filter(None, parts))


def _lines(texts: Iterable[str]) -> _Markup:
    return _Markup("<br>".join(map(_text, list(texts)[:_EXAMPLES])))


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]], style: str = "") -> str:
    head = "".join(f"<th>{_text(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<div class='scroll {style}'><table><tr>{head}</tr>\n{body}</table></div>"


def _text(text: str) -> str:
    return text if isinstance(text, _Markup) else escape(text)
