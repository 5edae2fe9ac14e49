"""A summary as one self-contained HTML page. It has no script, and loads nothing."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from declarative.runs.health import fill
from declarative.runs.summary import Summary
from declarative.runs.text import HEADINGS, ending, written
from declarative.runs.wording import counted, percent, span
from rubberneck.export import Dataset
from rubberneck.model import Secrets

_SAMPLES, _EXAMPLES, _LONGEST_TEXT, _MOST_POINTS = 10, 10, 300, 400
_REASON_HEADINGS = ("Reason", "Count", "Examples")
_STYLE = """
:root { color-scheme: light dark; --line: #8883; --good: #1f9358; --bad: #dc4434; --warn: #c98a00; --blue: #3b7ddd }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2.5rem auto; padding: 0 1.2rem }
h1 { margin: 0; font-size: 1.8rem } h2 { margin: 2.2rem 0 .6rem; font-size: 1.1rem } p, ul { margin: .3rem 0 }
.soft, th { color: color-mix(in srgb, currentColor 62%, transparent) }
.verdict { --tone: var(--warn); margin: 1.2rem 0; padding: .8rem 1.2rem; border-radius: 8px; overflow-wrap: anywhere;
  border-left: 6px solid var(--tone); background: color-mix(in srgb, var(--tone) 11%, transparent) }
.healthy { --tone: var(--good) } .unhealthy { --tone: var(--bad) } ul { padding-left: 1.2rem }
.verdict b { color: var(--tone); font-size: 1.25rem; text-transform: capitalize }
.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .8rem }
.totals div { border: 1px solid var(--line); border-radius: 8px; padding: .6rem 1rem }
.totals b { display: block; font-size: 1.6rem }
.scroll { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-size: 14px }
th, td { text-align: left; vertical-align: top; padding: .4rem 1rem .4rem 0; border-bottom: 1px solid var(--line) }
th { font-size: 13px; white-space: nowrap } td div { overflow-wrap: anywhere; min-width: 14rem; margin-bottom: .2rem }
.reasons td:first-child { width: 24% } .reasons td:nth-child(2) { width: 4rem }
.samples td { max-width: 15rem; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font-size: 13px }
.samples tr:hover td { white-space: normal; overflow-wrap: anywhere }
meter { width: min(11rem, 20vw); margin-right: .6rem } .fell { color: var(--bad); font-weight: bold }
svg { width: 100%; height: auto } svg text { fill: currentColor; font-size: 11px; opacity: .65 }
"""


class _Markup(str):
    """Text that is already HTML. All other text is escaped."""


_NO_BASELINE = _Markup("<span class=soft>none to compare</span>")


def render_report(
    summary: Summary, timeline: Sequence[tuple[int, int, int]], dataset: Dataset, secrets: Secrets
) -> str:
    """The summary is masked already, and the sample items are masked here."""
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
        *_samples(dataset, secrets),
    ]
    return (
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{title}</title><style>{_STYLE}</style>\n" + "\n".join(body) + "\n</html>\n"
    )


def _verdict(summary: Summary) -> str:
    problems = "".join(f"<li>{_text(problem)}</li>" for problem in summary.problems)
    remarks = ["Accepted, in spite of the above."] if summary.healthy and problems else []
    remarks += [ending(summary.ending)] if summary.ending else []
    remarks += [*summary.output_notes, *written(summary)]
    said = (problems and f"<ul>{problems}</ul>") + "".join(f"<p>{_text(remark)}</p>" for remark in remarks)
    return f"<div class='verdict {summary.state}'><b>{summary.state}</b>{said}</div>"


def _chart(timeline: Sequence[tuple[int, int, int]], summary: Summary) -> str:
    seconds, most = max(summary.seconds, 0.001), max(summary.pages, 1)
    points = [(0, 0)]
    for second, pages, _ in timeline:
        # The store has no row for a second in which nothing happened.
        points += [(second - 1, points[-1][1])] * (second - 1 > points[-1][0]) + [(second, pages)]
    points = [*points[:: len(points) // _MOST_POINTS + 1], points[-1]]
    line = " ".join(f"{60 + 830 * min(at / seconds, 1):.1f},{160 - 150 * pages / most:.1f}" for at, pages in points)
    return (
        f"<svg viewBox='0 0 900 182' role=img aria-label='{counted(summary.pages, 'page')} in {span(seconds)}'>"
        "<path d='M60 10H890M60 85H890M60 160H890' stroke='var(--line)'/>"
        f"<polygon points='{line} 890,160' fill='var(--blue)' opacity='.12'/>"
        f"<polyline points='{line}' fill='none' stroke='var(--blue)' stroke-width='2' stroke-linejoin='round'/>"
        f"<text x=52 y=14 text-anchor=end>{most:,}</text><text x=52 y=164 text-anchor=end>0</text>"
        f"<text x=475 y=178 text-anchor=middle>{span(seconds / 2)}</text>"
        f"<text x=890 y=178 text-anchor=end>{span(seconds)}</text></svg>"
    )


def _fields(summary: Summary) -> Iterator[str]:
    for name in summary.tables | summary.baseline:
        table, earlier = summary.tables.get(name), summary.baseline.get(name)
        rows = []
        for field in (table["filled"] if table else {}) | (earlier["filled"] if earlier else {}):
            now, was = fill(table, field), fill(earlier, field)
            rows.append([field, _share(now, fell=now < was - 0.1), _share(was) if earlier else _NO_BASELINE])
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
        _reason(failure, [_joined(example["url"], example["detail"]) for example in failure["examples"]])
        for failure in summary.failures
    ]
    yield _table(_REASON_HEADINGS, rows, "reasons") if rows else "<p class=soft>None.</p>"


def _notes(summary: Summary) -> Iterator[str]:
    for kind, heading in HEADINGS.items():
        rows = []
        for note in (note for note in summary.notes if note["kind"] == kind):
            dead = [link for link in summary.dead_links if kind == "dead" and link["reason"] == note["reason"]]
            examples = [f"{link['url']}, linked from {link['found_on']}" for link in dead]
            rows.append(_reason(note, examples or [_joined(note["url"], note["example"])]))
        if rows:
            yield f"<h2>{heading}</h2>"
            yield _table(_REASON_HEADINGS, rows, "reasons")


def _reason(entry: Mapping[str, Any], examples: Sequence[str]) -> list[str]:
    hint = entry["hint"] and f"<br><span class=soft>see {_text(entry['hint'])}</span>"
    lines = "".join(f"<div>{_text(example)}</div>" for example in examples[:_EXAMPLES])
    return [_Markup(_text(entry["reason"]) + hint), f"{entry['count']:,}", _Markup(lines)]


def _samples(dataset: Dataset, secrets: Secrets) -> Iterator[str]:
    samples: defaultdict[str, list[list[str]]] = defaultdict(list)
    wanted = sum(min(table.count, _SAMPLES) for table in dataset.tables.values())
    for name, item in dataset.rows():
        if len(samples[name]) < _SAMPLES:
            samples[name].append([_cell(value, secrets) for value in item.values()])
            if not (wanted := wanted - 1):
                break
    for name, rows in samples.items():
        yield f"<h2>The first items of {_text(name)}</h2>"
        yield _table(dataset.tables[name].columns, rows, "samples")


def _cell(value: Any, secrets: Secrets) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = secrets.mask(text)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _joined(*parts: str) -> str:
    return ": ".join(filter(None, parts))


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]], style: str = "") -> str:
    head = "".join(f"<th>{_text(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<div class='scroll {style}'><table><tr>{head}</tr>\n{body}</table></div>"


def _text(text: str) -> str:
    return text if isinstance(text, _Markup) else escape(text)
