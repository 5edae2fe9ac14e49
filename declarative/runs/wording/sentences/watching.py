"""What `watch` left out, or could not send."""

from declarative.runs.wording.numbers import counted
from declarative.runs.wording.sentences.table import words


@words("watch-cut-short")
def _watch_cut_short() -> str:
    return "Not compared: the run was cut short on purpose."


@words("watch-overtaken")
def _watch_overtaken(run: int) -> str:
    return f"Not compared: run {run} is newer."


@words("watch-unhealthy")
def _watch_unhealthy() -> str:
    return "Not compared: the run is not healthy."


@words("watch-started")
def _watch_started(item_types: list[str]) -> str:
    which = f" for {', '.join(item_types)}" if item_types else ""
    return f"This run is the starting point{which}: later runs are compared with it."


@words("watch-edited")
def _watch_edited(fields: list[str]) -> str:
    return f"Not compared this time, as the rule was edited: {', '.join(fields)}."


@words("watch-keyless")
def _watch_keyless(items: int) -> str:
    return f"Not compared: {counted(items, 'item')} without a key (see watch.key)."


@words("watch-shared-key")
def _watch_shared_key(items: int) -> str:
    return f"Not compared: {counted(items, 'item')} that share a key with another (see watch.key)."


@words("watch-put-off")
def _watch_put_off(items: int) -> str:
    return f"Not reported yet: {counted(items, 'item')} whose detail page or file did not come."


@words("watch-missing")
def _watch_missing(items: int, limit: str | None) -> str:
    why = f"The run is not complete, as it ended at {limit}" if limit else "Their pages could not be read"
    return f"Not reported as gone: {counted(items, 'missing item')}. {why}."


@words("undelivered")
def _undelivered(address: str, reason: str) -> str:
    return f"Not delivered to {address}: {reason}. The next run will try again."


@words("set-aside")
def _set_aside(address: str, reason: str, messages: int) -> str:
    return f"Set aside: {counted(messages, 'message')} that {address} refused: {reason}. The history has all changes."


@words("stranded")
def _stranded(messages: int) -> str:
    waiting = counted(messages, "message")
    return f"Stranded: {waiting} for an address that is no longer under notify. To send them, put it back."
