"""Scores `init` on sites of the SWDE data set.

    python benchmarks/swde.py FOLDER [--rotate] [--verbose]

FOLDER has a folder for each site, with its pages and an `expected.json` that maps each page's file name to its fields,
and each field to the values that count as right. `init --text` gets one page's values and two more pages without
theirs. A field's score is the share of the remaining pages on which it is exactly right.
"""

import argparse
import html
import json
from pathlib import Path
from statistics import fmean

from declarative.authoring.init import Example, Source, draft
from declarative.client.client import Client
from declarative.definition import load
from rubberneck.errors import RubberneckError

GIVEN = 3


def clean(text: str) -> str:
    return " ".join(html.unescape(text).split())


def score(folder: Path, first: int, verbose: bool) -> list[float]:
    """Each field's score, when page number `first` is the labelled one."""
    truth = json.loads((folder / "expected.json").read_bytes())
    names = sorted(truth)
    names = names[first:] + names[:first]
    examples = [Example(name, (clean(values[0]),), as_text=True) for name, values in truth[names[0]].items() if values]
    path = Path(f"{folder.name}.yaml")
    try:
        with Source([str(folder / name) for name in names[:GIVEN]], {}) as source:
            text = draft(path, source.read(), source, examples).text
    except RubberneckError as error:
        print(f"{folder.name}, from {names[0]}: {error}")
        return [0.0] * len(examples)
    right = dict.fromkeys((example.name for example in examples), 0)
    wrong = []
    with Client(load(path, text=text)) as client:
        for name in names[GIVEN:]:
            items = client.parse(client.get(str(folder / name))).items
            item = items[0] if len(items) == 1 else {}
            for field in right:
                expected: list[str | None] = [clean(value) for value in truth[name][field]] or [None]
                right[field] += item.get(field) in expected
                if item.get(field) not in expected:
                    wrong.append(f"  {name} {field}: {item.get(field)!r:.80}, not {expected!r:.80}")
    if verbose:
        print(f"{folder.name}, from {names[0]}:", text[text.index("pages:") : text.rindex("\n\n")], *wrong, sep="\n")
    return [count / len(names[GIVEN:]) for count in right.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rotate", action="store_true", help="let each of the first ten pages be the labelled one")
    parser.add_argument("--verbose", action="store_true", help="show each definition, and what it gets wrong")
    options = parser.parse_args()
    scores = []
    for truth in sorted(options.folder.glob("*/expected.json")):
        turns = min(10, len(json.loads(truth.read_bytes()))) if options.rotate else 1
        own = [one for first in range(turns) for one in score(truth.parent, first, options.verbose)]
        print(f"{truth.parent.name:30} {fmean(own):.3f}", flush=True)
        scores += own
    if not scores:
        parser.error(f"no folder in {options.folder} has an expected.json")
    print(f"{'mean exact match per field':30} {fmean(scores):.3f}")


if __name__ == "__main__":
    main()
