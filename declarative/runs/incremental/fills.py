"""A broken selector shows only in the few items that a run has read anew, among many that keep their known values."""

from collections.abc import Iterator, Mapping

from declarative.runs.findings import Finding
from declarative.runs.health.survey import Survey
from declarative.runs.incremental.run_listings import Fill

# A field is emptied if none of them has a value, and that would be so by chance less often than this.
_CHANCE = 0.001
_ENOUGH_ITEMS = 2
# New items may differ from old ones, as in having no rating yet, so only a field that nearly all had counts.
_NEARLY_ALL = 0.9


def emptied_fields(survey: Survey, fills: Mapping[str, Fill]) -> Iterator[Finding]:
    for name, fill in fills.items():
        known = survey.record.types.get(name)
        recent = survey.baseline.recent.get(name)
        if not (known and recent and survey.baseline.progress):
            continue
        watched = survey.sightings.types[name].watched
        last = recent[0]
        for field in watched.steady:
            is_edited = known.rules.get(field) != watched.rule(field, survey.rules)
            if is_edited or field in survey.plan.expect.fields or fill.filled[field]:
                continue
            before = last.shares.get(field, 0)
            # Laplace's rule, since a field that few items have always had may well be missing in the next.
            odds = ((1 - before) * last.items + 1) / (last.items + 2)
            is_usual = before >= _NEARLY_ALL and fill.items[field] >= _ENOUGH_ITEMS
            if is_usual and odds ** fill.items[field] < _CHANCE:
                item_type = name if len(survey.sightings.types) > 1 else None
                yield Finding("field-emptied", field=field, item_type=item_type, share=0, before=before)
