"""`schedule`: when a site is run without being asked."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    """Either so many `seconds` from one start to the next, or a cron expression in a `timezone` or the machine's."""

    text: str
    seconds: float | None = None
    timezone: str | None = None

    def after(self, moment: float) -> float:
        """Give the first time after this one at which a run is due. Both are seconds since 1970."""
        if self.seconds:
            return moment + self.seconds
        from cronsim import CronSim

        start = datetime.fromtimestamp(moment, ZoneInfo(self.timezone) if self.timezone else None)
        # In the hour that the end of summer time repeats, a later time on the clock may have passed.
        return next(due.timestamp() for due in CronSim(self.text, start) if due.timestamp() > moment)
