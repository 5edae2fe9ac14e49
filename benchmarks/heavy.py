"""Crawls generated pages that are as heavy and untidy as real ones, and checks every item.

python -m benchmarks.heavy [PAGES [ROUNDS [CONTENDER...]]]

A page has about 70 KB: some 1,000 tags, many never closed, with 180 links, 20 images, inline scripts and SVG.
"""

import json
import random
import sys
from itertools import cycle, islice
from pathlib import Path

from benchmarks.compare import EVERYONE, contest, show
from benchmarks.measure import scratch
from benchmarks.real import write_site

_DISTINCT = 90
_WORDS = "harbour linen café copper orchard winter lantern meadow pepper timber velvet quarry saffron island".split()  # noqa: SIM905


class Page:
    """`item` is what real.yaml must read from `html`."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._images: list[str] = []
        title, heading, description, footer = (self._words(count) for count in (8, 5, 25, 2))
        scripts = "".join(self._script() for _ in range(10))
        menus = "".join(self._menu() for _ in range(9))
        sections = "".join(self._section() for _ in range(16))
        self.html = (
            f'<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">\n<html><head><title>{title}</title>\n'
            f'<meta name="description" content="{description}">{scripts}</head>\n<BODY onload="start()">'
            f'<div id="top">{menus}</div>\n<div id=main><h1 class="headline">\n  {heading}\n</h1>{sections}</div>\n'
            f'<div id="footer"><a href="/about">{footer}</a> | <a href="/legal/{seed}">Privacy Policy</a> &copy; 2010'
        )
        self.item = {"title": title, "heading": heading, "description": description, "footer": footer}
        self.item |= {"privacy": f"/legal/{seed}", "images": self._images}

    def _words(self, count: int) -> str:
        return " ".join(self._random.choices(_WORDS, k=count))

    def _name(self) -> str:
        return f"{self._random.choice(_WORDS[3:])}-{self._random.randrange(1000)}"

    def _link(self) -> str:
        address = f"/{self._name()}/{self._name()}.html?ref={self._name()}&page=2"
        return f'<a href="{address}" class="{self._name()}" title="{self._words(2)}">{self._words(2)}</a>'

    def _script(self) -> str:
        data = json.dumps({self._name(): self._words(4) for _ in range(10)})
        code = f"var slots = {data};\nif (slots.length < 3 && window.ads) document.write('<div class=ad><\\/div>');"
        return f'<script type="text/javascript">\n{code}\n</script>\n'

    def _menu(self) -> str:
        entries = "".join(f'\n\t\t<li class="{self._name()}">{self._link()}' for _ in range(12))
        path = " ".join(f"L{self._random.randrange(24)} {self._random.randrange(24)}" for _ in range(20))
        icon = f'<svg viewBox="0 0 24 24"><g fill="none"><path d="M0 0 {path}"/><circle r="3"/></g></svg>'
        return f"\n\t<!-- {self._name()} --><div class=menu>{icon}<ul>{entries}</ul></div>"

    def _image(self) -> str:
        self._images.append(address := f"/images/{self._name()}.jpg")
        return f'<IMG SRC="{address}" width=120 height=90 alt="{self._words(2)}">'

    def _section(self) -> str:
        images = "".join(self._image() for _ in range(self._random.choice((1, 1, 1, 2))))
        cells = "".join(
            f'\n\t\t<tr valign="top"><td class="label" width="30%" style="padding: 2px 4px">'
            f'<b>{self._words(1)}:</b>&nbsp;<td class="value"><span id="{self._name()}">{self._words(3)}</span>'
            f"<br><td align=right><font size=2>{self._link()}</font>"
            for _ in range(4)
        )
        text = f"<p>{self._words(40)} <b><i>{self._words(2)}</b></i> — {self._words(15)}<p>{self._words(20)}"
        return (
            f'\n\t<!-- begin {self._name()} --><div class="box {self._name()}"><h2>{self._words(3)}</h2>{images}{text}'
            f"<table cellpadding=0 border=0>{cells}</table>{self._script()}</div><!-- end -->"
        )


def write(folder: Path, count: int) -> None:
    pages = [Page(seed) for seed in range(_DISTINCT)]
    write_site([page.html.encode() for page in pages], folder / "site", count)
    lines = (json.dumps(page.item) + "\n" for page in islice(cycle(pages), count))
    (folder / "expected.jsonl").write_text("".join(lines))


def main(pages: str = "2000", rounds: str = "3", *contenders: str) -> None:
    with scratch() as folder:
        write(folder, int(pages))
        show(contest("real", folder, int(rounds), contenders or EVERYONE))


if __name__ == "__main__":
    main(*sys.argv[1:])
