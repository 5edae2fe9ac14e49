"""Loggers show or keep what the engine reports."""

from rubberneck.logger.base import Logger
from rubberneck.logger.json import JsonLogger
from rubberneck.logger.lines import printable
from rubberneck.logger.progress import ProgressLogger
from rubberneck.logger.standard import StandardLogger

__all__ = ["JsonLogger", "Logger", "ProgressLogger", "StandardLogger", "printable"]
