"""Runs a spider: worker pools, routing and work orders."""

from rubberneck.engine.chain import stream
from rubberneck.engine.components import (
    DEFAULT_MIDDLEWARES,
    Components,
    build,
    build_middlewares,
    merge_middlewares,
    open_all,
)
from rubberneck.engine.engine import Engine
from rubberneck.engine.interrupts import on_signals
from rubberneck.engine.review import Review
from rubberneck.engine.shared_pace import sharing_pace
from rubberneck.engine.sieve import Gains, Sieve
from rubberneck.engine.stages import Stages
from rubberneck.model.stats import EngineStats

__all__ = [
    "DEFAULT_MIDDLEWARES",
    "Components",
    "Engine",
    "EngineStats",
    "Gains",
    "Review",
    "Sieve",
    "Stages",
    "build",
    "build_middlewares",
    "merge_middlewares",
    "on_signals",
    "open_all",
    "sharing_pace",
    "stream",
]
