"""The application layer: every operation of the product, with results as data, and the words that show them.

Each name is imported at first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from declarative.app.faults import Fault as Fault
    from declarative.app.faults import fault_of as fault_of
    from declarative.app.process import RunProcess as RunProcess
    from declarative.app.several import vars_by_site as vars_by_site
    from declarative.app.site import Site as Site
    from declarative.app.stored import ListedRun as ListedRun
    from declarative.app.stored import UnreadableRun as UnreadableRun
    from declarative.runs.findings import Finding as Finding
    from declarative.runs.options import Mode as Mode
    from declarative.runs.options import RunOptions as RunOptions
    from declarative.runs.result import Result as Result

_EXPORTS = {
    "declarative.app.faults": ("Fault", "fault_of"),
    "declarative.app.process": ("RunProcess",),
    "declarative.app.several": ("vars_by_site",),
    "declarative.app.site": ("Site",),
    "declarative.app.stored": ("ListedRun", "UnreadableRun"),
    "declarative.runs.findings": ("Finding",),
    "declarative.runs.options": ("Mode", "RunOptions"),
    "declarative.runs.result": ("Result",),
}


def __getattr__(name: str) -> Any:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'declarative.app' has no attribute '{name}'")
