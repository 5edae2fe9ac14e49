"""`validate`, beside importing the libraries that it needs.

python -m benchmarks.startup
"""

import statistics
import sys

from benchmarks.measure import COMMAND, HERE, timed

COMMANDS = {
    "imports": [sys.executable, "-c", "import click, yaml, jsonschema, parsel"],
    "validate": [COMMAND, "validate", "sites/books.yaml"],
}


def main() -> None:
    rounds = [[timed(command, HERE.parent).seconds for command in COMMANDS.values()] for _ in range(21)]
    imports, validate = map(statistics.median, zip(*rounds, strict=True))
    print(f"imports {imports * 1000:.0f} ms, validate {validate * 1000:.0f} ms: {validate / imports:.2f} x")


if __name__ == "__main__":
    main()
