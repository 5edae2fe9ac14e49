"""The child of a `RunProcess`. It reads its task from standard input, and answers in lines of JSON.

A task has the definition's `path`, and the keyword arguments for its `site`. It then has either the `options` of a
run, or the number of a stored run to `accept`, or to give the `acceptance` of.
"""

import gc
import json
import os
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from declarative.app.faults import fault_of
from declarative.app.foreground import run_here
from declarative.app.site import Site
from declarative.runs.options import RunOptions
from rubberneck.model import Secrets


def main() -> int:
    task = json.load(sys.stdin)
    # The answers get a descriptor of their own, since a definition may print its items, and its Python anything.
    answers = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def answer(**values: Any) -> None:
        # That the parent has gone is no reason to give up the run.
        with suppress(OSError), open(answers, "w", encoding="ascii", closefd=False) as stream:
            print(json.dumps(values), file=stream)

    secrets = Secrets()
    try:
        site = Site(Path(task["path"]), **task["site"])
        secrets = site.secrets
        if "acceptance" in task:
            answer(result={"stats": asdict(site.acceptance(task["acceptance"]))})
            return 0
        if "accept" in task:
            result = site.accept(task["accept"])
        else:
            options = RunOptions(**task["options"], on_progress=lambda counts: answer(progress=dict(counts)))
            site.check_ready(options)
            gc.freeze()
            result = run_here(site, options)
    except Exception as error:
        fault = fault_of(error, secrets)
        answer(result={"error": {"id": fault.id, "message": fault.message, **fault.facts}})
        return fault.exit_status
    answer(result={"stats": result.to_json()})
    return result.exit_status


if __name__ == "__main__":
    sys.exit(main())
