"""Whether time grows in step with the job, and memory hardly at all.

python -m benchmarks.scaling [shop] [chain] [list] [watch]
"""

import sys
from collections.abc import Callable

from benchmarks.compare import compare
from benchmarks.measure import COMMAND, Cost, digest, nginx, run_definition, scratch, timed


def shop(products: int) -> Cost:
    return compare(products, 1, ["session_pool"])["session_pool"]


def chain(pages: int) -> Cost:
    """Each page links only to the next."""
    with scratch() as folder:
        (folder / "site").mkdir()
        for number in range(pages):
            link = f'<a href="{number + 1}.html">next</a>' if number + 1 < pages else ""
            (folder / "site" / f"{number}.html").write_text(f"<h1>{number}</h1>{link}")
        with nginx(folder) as url:
            return run_definition(f"start_urls: [{url}/0.html]\npages: {{p: {{fields: {{n: h1}}, next: a}}}}", pages)


def url_list(urls: int) -> Cost:
    """Every URL of a file is fetched, and gives an item."""
    rules = (
        "location /p/ { default_type text/html; return 200 '<h1>$uri</h1>'; } location = /robots.txt { return 404; }"
    )
    with scratch() as folder, nginx(folder, rules) as url:
        with (folder / "urls.txt").open("w") as file:
            file.writelines(f"{url}/p/{number}\n" for number in range(urls))
        starts = f"start_urls: [{{from_file: '{folder / 'urls.txt'}'}}]"
        return run_definition(f"{starts}\npages: {{p: {{fields: {{n: h1}}}}}}\nsettings: {{per_host: 16}}", urls)


def watch(items: int) -> Cost:
    """The second run over CSV files of 1,000 rows each, with a lookup, in which one price in a hundred has changed."""
    with scratch() as folder, nginx(folder) as url:
        (folder / "site").mkdir()
        (folder / "site.yaml").write_text(
            f"start_urls: [{{url: '{url}/${{n}}.txt', for: {{n: 0..{items // 1000 - 1}}}}}]\n"
            "lookups: {makers: {from_file: makers.csv}}\nwatch: {key: [code], output: changes.jsonl}\n"
            "pages: {p: {format: csv, fields: {code: {column: code}, name: {column: name}, price: {column: price},\n"
            "  maker: {column: maker, transform: [{lookup: {in: makers, by: id, get: name}}]}}}}"
        )
        (folder / "makers.csv").write_text("id,name\n" + "".join(f"{n},Maker {n}\n" for n in range(1000)))
        for price in (10, 9):
            for page in range(items // 1000):
                rows = (f"{n}-{page},Item {n} of page {page},{10 if n % 100 else price},{n}\n" for n in range(1000))
                (folder / "site" / f"{page}.txt").write_text("code,name,price,maker\n" + "".join(rows))
            cost = timed([COMMAND, "run", "site.yaml", "-q"], folder)
        if (found := digest(folder / "changes.jsonl")[0]) != items // 100:
            sys.exit(f"found {found} changes, not {items // 100}")
        return cost


JOBS: dict[str, tuple[Callable[[int], Cost], int]] = {
    "shop": (shop, 10_000),
    "chain": (chain, 1_000),
    "list": (url_list, 100_000),
    "watch": (watch, 100_000),
}


def main(*names: str) -> None:
    for name in names or JOBS:
        job, size = JOBS[name]
        small, large = job(size), job(size * 10)
        growth = f"{large.seconds / small.seconds:.1f} x the time, {large.megabytes / small.megabytes:.2f} x the memory"
        print(f"{name:6}{size:>9,}{small}\n{name:6}{size * 10:>9,}{large}  {growth}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
