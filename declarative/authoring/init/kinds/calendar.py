"""An iCalendar feed."""

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.fetching import format_of
from declarative.authoring.init.job import Job, Proposal
from declarative.definition.diagnostics import shown
from declarative.definition.model import Field, PageType, Selection


def recognises(page: Outline) -> bool:
    return format_of(page.response) == "ical"


def propose(job: Job) -> Proposal:
    """Propose a field for each thing that any event has, or for those that have the examples."""
    events = [record.values for record in job.pages[0].page.items(PageType(name="events", format="ical")).records]
    if not events:
        raise job.failure("the calendar has no events")
    keys = {} if job.examples else {key: key for key in events[0] if any(event[key] for event in events)}
    for example in job.examples:
        found = (key for event in events for key, value in event.items() if example.is_in(value))
        if (key := next(found, None)) is None:
            raise job.failure("not every example was found", f"{example.name}: no event has {shown(example.values[0])}")
        keys[example.name] = key
    fields = [Field(name=name, selection=Selection(json=key), many=key == "categories") for name, key in keys.items()]
    return Proposal([PageType(name="events", format="ical", fields=tuple(fields))], job.pages)
