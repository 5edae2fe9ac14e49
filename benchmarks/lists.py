"""Scores `init` and `repair` on saved list pages.

    python -m benchmarks.lists FOLDER [--repair] [--verbose]

FOLDER has a folder for each site, with `page.html` and an `expected.json` that has its `rows` and its `next` link.
`init` gets the page alone, and then the second row as examples. A field's score is the F1 of its values; without
examples, that of the best column. With `--repair`, each definition is run on loopback, every class name on the page is
replaced, and the repaired definition has to give the same rows.
"""

import argparse
import json
import re
import time
import zlib
from collections import Counter
from contextlib import chdir
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from declarative import compile_site
from declarative.app import Site
from declarative.authoring.infer.locations import fold
from declarative.authoring.init import Example, Source, draft
from rubberneck.errors import RubberneckError
from tests.support.server import Web

SITE = Path("site.yaml")
MODES = ("no examples", "examples")


def is_right(name, label, value):
    if name in ("link", "next"):
        return unquote(value).partition("#")[0].endswith(unquote(label.strip()).partition("#")[0])
    label, value = (fold(str(one)).replace(" ", "") for one in (label, value))
    # A price or a date may have the word beside it, such as "from" or a weekday.
    return label == value or (name in ("price", "date") and label in value and len(value) < len(label) + 25)


def f1(name, labels, values):
    labels, values = list(filter(None, labels)), list(filter(None, values))
    left = list(labels)
    for value in values:
        if hit := next((label for label in left if is_right(name, label, str(value))), None):
            left.remove(hit)
    return 2 * (len(labels) - len(left)) / (len(labels) + len(values))


def drafted(folder, row, as_text):
    with Source([str(folder / "page.html")], {}) as source:
        pages = source.read()
        examples = [Example(name, (" ".join(value.split()),), as_text) for name, value in row.items()]
        return draft(SITE, pages, source, examples, keep_text=as_text), pages[0]


def score_init(folder, truth, row, verbose):
    """The fields' score, what became of `next`, and the processor time."""
    start = time.process_time()
    found, page = drafted(folder, row, as_text=True)
    seconds = time.process_time() - start
    columns = {name: [item.get(name) for item in found.items] for name in found.items[0]}
    fields = fmean(
        max(f1(name, [one[name] for one in truth["rows"]], columns[key]) for key in ([name] if row else columns))
        for name in truth["rows"][0]
    )
    links = page.page.links(found.page_type.next.rule.selection) if found.page_type.next else []
    is_wrong = not all(truth["next"] and is_right("next", truth["next"], link) for link in links)
    if verbose:
        print(found.text)
    return fields, "wrong" if is_wrong else "missed" if truth["next"] and not links else "right", seconds


def renamed(html):
    def hashed(found):
        return f'class="{" ".join(f"c{zlib.crc32(name.encode()):x}" for name in found[2].split())}"'

    return re.sub(r"""(?<=\s)class=(["'])(.*?)\1""", hashed, html, flags=re.DOTALL)


def rows():
    Path("out.json").unlink(missing_ok=True)
    compile_site(SITE).run(output="out.json")
    return json.loads(Path("out.json" if Path("out.json").exists() else "out.partial.json").read_bytes())


def score_repair(folder, row, verbose):
    """It has declined if it says so, and what it did repair gives only values that were there before."""
    found, page = drafted(folder, row, as_text=False)
    # Without `next`, the run asks for nothing but this page.
    rules = re.sub(r"(?m)^    next: .*\n", "", found.text[found.text.index("\npages:") :])
    with TemporaryDirectory() as scratch, chdir(scratch), Web() as web:
        SITE.write_text(f"start_urls: [{web.url}/]{rules}", encoding="utf-8")
        web["/"] = page.response.text
        before = rows()
        web["/"] = renamed(page.response.text)
        proposal = Site(SITE).repair()
        if verbose:
            print(*proposal.diagnoses, sep="\n")
        proposal.write()
        if not any(one.new for one in proposal.diagnoses):
            return "right" if rows() == before else "declined"
        after = rows()
    if after == before:
        return "right"
    unsure = {one.name.rpartition(".")[2] for one in proposal.diagnoses if not (one.new or one.is_harmless)}
    kept = [[{name: one[name] for name in one.keys() - unsure} for one in table] for table in (before, after)]
    return "declined" if kept[0] == kept[1] else "wrong"


def tally(outcomes):
    return ", ".join(f"{count} {name}" for name, count in Counter(outcomes).most_common())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repair", action="store_true", help="score repair instead of init")
    parser.add_argument("--verbose", action="store_true", help="show each definition, or each repair")
    options = parser.parse_args()
    paths = sorted(options.folder.resolve().glob("*/expected.json"))
    if not paths:
        parser.error(f"no folder in {options.folder} has an expected.json")
    for mode in MODES:
        results = []
        for path in paths:
            truth = json.loads(path.read_bytes())
            row = truth["rows"][1] if mode == "examples" else {}
            try:
                if options.repair:
                    results.append(line := score_repair(path.parent, row, options.verbose))
                else:
                    results.append(score_init(path.parent, truth, row, options.verbose))
                    line = "fields {:.3f}, next {}, {:.2f} s".format(*results[-1])
            except RubberneckError as error:
                results.append("failed" if options.repair else (0.0, "missed", 0.0))
                line = error
            print(f"  {path.parent.name:24} {line}", flush=True)
        if options.repair:
            print(f"{mode}: {tally(results)}")
        else:
            fields, links, seconds = zip(*results, strict=True)
            print(f"{mode}: fields {fmean(fields):.3f}; next {tally(links)}; at most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
