"""What the user has to agree to before the studio does it."""

from collections.abc import Iterable

from rubberneck.errors import UsageError


class Question(UsageError):
    """The user has to agree first. `key` is the one that says yes in the next request."""

    def __init__(self, question: str, key: str) -> None:
        super().__init__(question)
        self.key = key


class Trust:
    """The programs that the user has allowed definitions to run."""

    def __init__(self) -> None:
        self._allowed: set[str] = set()

    def check(self, programs: Iterable[str], *, agreed: bool) -> None:
        unknown = set(programs) - self._allowed
        if unknown and not agreed:
            names = " and ".join(sorted(unknown))
            raise Question(f"This definition runs {names}, which can do anything that you can. Allow it?", "trust")
        self._allowed |= unknown
