"""Made-up list pages, and what `init` makes of a page."""

from pathlib import Path

from declarative.authoring.init import Example, Source, draft, outline
from rubberneck.model import Response

SHOP = "https://shop.example"
NAMES = ["Blue Mug", "Tall Green Vase", "Oak Tray", "Linen Cloth", "Brass Lamp", "Clay Pot", "Tin Whistle", "Wool Rug"]
MAKERS = ["Ada Potts", "Ben Okri", "Cy Lund", "Di Marsh", "Eve Stone", "Flo Adler", "Gus Hart", "Hal Ives"]
ROWS = [(name, n + 10.5) for n, name in enumerate(NAMES)]
CARD = '<li class="card"><h3><a href="/p/{n}">{name}</a></h3><p class="price">£{price}</p></li>'


def each(template, numbers=range(8)):
    return "".join(
        template.format(n=n, day=n + 13, name=NAMES[n], maker=MAKERS[n], price=f"{n + 10}.50") for n in numbers
    )


def page(main):
    """The menu, the filters and the footer each have more entries than the list."""
    links = "".join(f'<li><a href="/shelf/{n}">Shelf number {n}</a></li>' for n in range(15))
    return f"""<title>Pots</title><nav><ul>{links}</ul></nav><main><div class="filters"><ul>{links}</ul></div>
        {main}</main><footer><ul>{links}</ul></footer>"""


def drafted(html, *examples, url=f"{SHOP}/list", number=None, **values):
    examples = [*examples, *(Example(name, (value,)) for name, value in values.items())]
    pages = [outline(Response(url, body=html))]
    return draft(Path("site.yaml"), pages, Source(["page.html"], {}), examples, number=number)


def rows(found):
    return [(item.get("title"), item.get("price")) for item in found.items]
