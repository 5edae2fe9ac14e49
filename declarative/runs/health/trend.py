"""One item type of a run beside the recent runs: its count of rows, and how well its fields are filled."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from declarative.definition.model import Expect
from declarative.runs.findings import Finding
from declarative.runs.health import values
from declarative.runs.health.baseline import RECENT, Measure
from declarative.runs.health.missing import Losses
from declarative.runs.health.survey import Survey
from declarative.runs.storage.items import fill
from declarative.watch.sightings import SightedType

# So that 9 of 10 is not under 90%.
SLACK = 1e-9
_DEFAULT_MAX_DROP = 0.5
_HARMLESS_DROP = 5
_ENOUGH_ITEMS = 20
# A field that was filled at least so well may not lose so much of that.
_MAY_NOT_LOSE = {0.8: 1 / 3, 0.3: 0.9}
# Among few items, one that was nearly always filled may not all but vanish.
_NEARLY_ALL = 0.9
_ALL_BUT_NONE = 0.1


class Trend:
    """`table` is the type's in the run's summary."""

    def __init__(self, survey: Survey, sighted: SightedType, table: Mapping[str, Any]) -> None:
        name = sighted.watched.name
        self._survey = survey
        self._sighted = sighted
        self._table = table
        self._name = name
        self._losses: Losses = survey.missing.losses[name]
        self._known = survey.record.types.get(name)
        self._recent = survey.baseline.recent.get(name, [])
        self._rows = table["items"] - survey.repeated_rows(sighted)

    def problems(self, expect: Expect, *, is_one_of_several: bool) -> Iterator[Finding]:
        if not self._recent:
            return
        item_type = self._name if is_one_of_several else None
        if self._rows or not is_one_of_several:
            found = self._drop(expect)
        else:
            found = (Finding("type-missing", before=finding.facts["before"]) for finding in self._drop(expect))
        for finding in (*found, *self._changed_fields(expect)):
            yield Finding(finding.id, item_type=item_type, **finding.facts)

    def recent(self, *, starts_anew: bool, replaces_last: bool) -> list[Measure]:
        """The measures that the next run is compared with, if this one is believed."""
        earlier = [] if starts_anew else self._recent[replaces_last:]
        losses = self._losses
        share_kept = self._share_left(losses.set_aside) * self._share_unrepeated
        fields = [] if losses.set_aside else self._unedited
        kept = [
            Measure(
                measure.items * share_kept, {name: measure.shares[name] for name in fields if name in measure.shares}
            )
            for measure in earlier
        ]
        return [Measure(self._rows, self._shares), *kept][:RECENT]

    @cached_property
    def _shares(self) -> dict[str, float]:
        """A limit leaves detail pages unread, and their items don't count."""
        sighted = self._sighted
        shares = {}
        for name, filled in self._table["filled"].items():
            items = self._table["items"] - (sighted.unread[name] if self._survey.is_cut_short else 0)
            if items > 0:
                shares[name] = min(1, max(0, filled - sighted.hollow[name]) / items)
        return shares

    @cached_property
    def _unedited(self) -> list[str]:
        """The known fields that are still read by the same rule."""
        rules = self._known.rules if self._known else {}
        watched = self._sighted.watched
        return [name for name, rule in rules.items() if watched.rule(name, self._survey.rules) == rule]

    def _share_left(self, excused: int) -> float:
        return 1 - excused / self._losses.known if self._losses.known else 1

    @property
    def _share_unrepeated(self) -> float:
        """A new `unique` explains the loss of as many rows as it found twice."""
        pages = self._sighted.watched.pages
        if not any(page.unique and self._survey.edits.of_page("unique", page.name, page.name) for page in pages):
            return 1
        return self._rows / (self._rows + self._survey.repeated_items) if self._rows else 1

    def _drop(self, expect: Expect) -> Iterator[Finding]:
        if self._survey.is_full or self._survey.is_partial:
            return
        losses = self._losses
        peak = max(measure.items for measure in self._recent)
        # The record may hold more than any one run had, since a limit leaves what it did not reach.
        expected = min(peak, max(peak, losses.known) * self._share_left(losses.excused)) * self._share_unrepeated
        allowed = _DEFAULT_MAX_DROP if expect.max_drop is None else expect.max_drop
        before = round(expected)
        drop = before - self._rows
        is_harmless = expect.max_drop is None and drop <= _HARMLESS_DROP and self._rows and not self._survey.gaps
        if drop > before * allowed + SLACK and not is_harmless:
            is_last = peak == self._recent[0].items
            yield Finding("items-dropped", items=self._rows, before=before, is_last=is_last, allowed=allowed)

    def _changed_fields(self, expect: Expect) -> Iterator[Finding]:
        if not (self._rows and self._known):
            return
        unsteady = {*self._sighted.watched.columns} - {*self._sighted.watched.steady}
        fields = [name for name in self._unedited if name not in expect.fields and name not in unsteady]
        if min(self._table["items"], self._recent[0].items) < _ENOUGH_ITEMS:
            # The few items of a partial run are judged with those that `incremental` has read anew.
            yield from () if self._survey.is_partial else self._vanished(fields)
            return
        left = self._losses.known - self._losses.excused
        store = self._survey.record.store
        samples = values.samples_of(store, self._sighted.number, self._table["items"], self._known.id, left)
        emptied = list(self._emptied(fields, samples))
        yield from emptied
        named = {finding.facts["field"] for finding in emptied}
        yield from values.changes_in_kind(samples, [name for name in fields if name not in named], self._unedited)

    def _vanished(self, fields: list[str]) -> Iterator[Finding]:
        earlier = self._survey.baseline.tables.get(self._name)
        for name in fields:
            share = fill(self._table, name)
            before = fill(earlier, name)
            is_unread = self._survey.is_cut_short and self._sighted.unread[name]
            if before >= _NEARLY_ALL - SLACK and share < _ALL_BUT_NONE and not is_unread:
                yield Finding("field-emptied", field=name, share=share, before=before)

    def _emptied(self, fields: list[str], samples: values.Samples) -> Iterator[Finding]:
        flags = {field.name for field in self._sighted.watched.fields if field.type == "exists"}
        measures = [measure for measure in self._recent if measure.items >= _ENOUGH_ITEMS]
        for name in fields:
            if name in self._table["filled"] and name not in self._shares:
                continue
            share = self._shares.get(name, 0)
            best = max((measure.shares.get(name, 0) for measure in measures), default=0)
            if self._losses.excused and len(samples.before) >= _ENOUGH_ITEMS:
                # The items that an edit or a limit has left may always have been the emptier ones.
                hollow: tuple[Any, ...] = (None, "", [], {}, self._sighted.hollow_values.get(name))
                best = min(best, sum(item.get(name) not in hollow for item in samples.before) / len(samples.before))
            if name in flags and best < _NEARLY_ALL - SLACK:
                continue
            if any(
                best >= least - SLACK and best - share >= best * most - SLACK for least, most in _MAY_NOT_LOSE.items()
            ):
                yield Finding("field-emptied", field=name, share=share, before=best)
