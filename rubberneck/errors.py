"""Errors whose message is meant for the user: it names the cause and the fix."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from rubberneck.system import install_command


class RubberneckError(Exception):
    """Shown without a traceback."""


class UsageError(RubberneckError):
    """The command, an option or a component was asked for in a way that cannot work."""


class StoreError(RubberneckError):
    """Stored state is damaged, from a newer release, or cannot be written."""


class OutputError(RubberneckError):
    """An output cannot be written whole."""


class RequestError(RubberneckError):
    """One request failed.

    `id` is the stable name that code compares, and is listed in docs/ids.md. `reason` is a short phrase that the
    summary groups by, so it holds no URL. `hint` names the setting that changes the outcome. A `transient` failure is
    worth another try.
    """

    def __init__(
        self, reason: str, detail: str = "", *, id: str = "other", hint: str = "", transient: bool = False
    ) -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.id = id
        self.reason = reason
        self.detail = detail
        self.hint = hint
        self.transient = transient


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise RubberneckError(
            f"this needs {module.partition('.')[0]}, which comes with the extra '{extra}'. "
            f"To add it, run: {install_command(extra)}"
        ) from error


def as_request_error(exception: BaseException) -> RequestError:
    """Any exception in the form that the summary shows. One from the user's code is named by its file and line."""
    if isinstance(exception, RequestError):
        return exception
    reason = type(exception).__name__
    if place := user_place(exception):
        reason += f" at {place}"
    return RequestError(reason, str(exception), id="exception")


def user_place(exception: BaseException) -> str | None:
    """The innermost `file:line` of a traceback that is neither ours nor a library's."""
    import sysconfig
    from traceback import walk_tb

    ours = Path(__file__).parent
    libraries = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
    foreign = [ours, ours.with_name("declarative"), *libraries]
    for frame, line in reversed(list(walk_tb(exception.__traceback__))):
        path = Path(frame.f_code.co_filename)
        if path.suffix == ".py" and path.exists() and not any(map(path.is_relative_to, foreign)):
            return f"{path.name}:{line}"
    return None
