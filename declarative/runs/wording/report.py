"""A summary as one self-contained HTML page. It has no script, and loads nothing."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

import jinja2

from declarative.runs.storage.items import fill
from declarative.runs.summary import Summary
from declarative.runs.wording.numbers import counted, percent, span
from declarative.runs.wording.sentences import ending_sentence, message
from declarative.runs.wording.sentences.problems import IF_GAPS_ARE_RIGHT
from declarative.runs.wording.terminal import HEADINGS, remarks, written
from declarative.watch import wording
from declarative.watch.charts import Chart
from declarative.watch.store import Change
from rubberneck.export import Dataset
from rubberneck.model import Secrets

_SAMPLES, _LONGEST_TEXT, _MOST_POINTS = 10, 300, 400


def render_report(
    summary: Summary,
    timeline: Sequence[tuple[int, int, int]],
    dataset: Dataset,
    secrets: Secrets,
    changes: Sequence[Change],
    charts: Sequence[Chart],
) -> str:
    """The summary is masked already, and the items are masked here."""
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals.update(
        counted=counted, fill=fill, percent=percent, span=span, message=message, headings=HEADINGS
    )
    fields: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for name, table in (*summary.tables.items(), *summary.baseline.items()):
        fields[name] |= table["filled"]
    return environment.from_string(files("declarative.runs.wording").joinpath("report.html").read_text("utf-8")).render(
        summary=summary,
        remarks=list(_remarks(summary)),
        if_gaps_are_right=IF_GAPS_ARE_RIGHT,
        line=_chart_line(timeline, summary),
        fields=fields,
        tables=dataset.tables,
        changes=secrets.mask_all(list(changes)),
        charts=charts,
        mask=secrets.mask_all,
        wording=wording,
        samples=_samples(dataset, secrets),
    )


def _remarks(summary: Summary) -> Iterator[str]:
    if summary.ending:
        yield ending_sentence(summary.ending)
    yield from remarks(summary)
    yield from written(summary)
    yield from map(message, summary.undelivered)


def _chart_line(timeline: Sequence[tuple[int, int, int]], summary: Summary) -> str:
    seconds, most = max(summary.seconds, 0.001), max(summary.pages, 1)
    points = [(0, 0)]
    for second, pages, _ in timeline:
        # The store has no row for a second in which nothing happened.
        last_second, last_pages = points[-1]
        if second - 1 > last_second:
            points.append((second - 1, last_pages))
        points.append((second, pages))
    points = [*points[:: len(points) // _MOST_POINTS + 1], points[-1]]
    return " ".join(f"{60 + 830 * min(at / seconds, 1):.1f},{160 - 150 * pages / most:.1f}" for at, pages in points)


def _samples(dataset: Dataset, secrets: Secrets) -> dict[str, list[list[str]]]:
    samples: defaultdict[str, list[list[str]]] = defaultdict(list)
    wanted = sum(min(table.count, _SAMPLES) for table in dataset.tables.values())
    for name, item in dataset.rows():
        if len(samples[name]) < _SAMPLES:
            samples[name].append([_cell(value, secrets) for value in item.values()])
            wanted -= 1
            if not wanted:
                break
    return samples


def _cell(value: Any, secrets: Secrets) -> str:
    if value is None:
        return ""
    text = secrets.mask(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
