"""Schedulers decide which request is next."""

from rubberneck.scheduler.base import Scheduler
from rubberneck.scheduler.stored import MemoryScheduler, SQLiteScheduler

__all__ = ["MemoryScheduler", "SQLiteScheduler", "Scheduler"]
