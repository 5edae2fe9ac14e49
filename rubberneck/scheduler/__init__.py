"""Schedulers decide which request is next."""

from rubberneck.scheduler.base import Scheduler
from rubberneck.scheduler.custom import CustomScheduler
from rubberneck.scheduler.stored import MemoryScheduler, SQLiteScheduler, StoredScheduler

__all__ = ["CustomScheduler", "MemoryScheduler", "SQLiteScheduler", "Scheduler", "StoredScheduler"]
