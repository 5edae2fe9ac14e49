"""Each definition in sites/, on pages of our own with the shape of the real ones."""

import json
from pathlib import Path
from urllib.parse import unquote

from tests.export.outputs import read
from tests.support.command import PROJECT, read_items
from tests.support.server import Reply, Web, links

SITES = PROJECT / "sites"


def run(cli, name, site, *args, code=0):
    cli("run", SITES / f"{name}.yaml", "--var", f"site={site}", *args, code=code)


def test_all_are_valid_without_a_warning(cli):
    cli("validate", *SITES.glob("*.yaml"))
    assert "warning:" not in cli.said


def test_books(cli, shop):
    run(cli, "books", shop.url, "-o", "books.jsonl")
    names = ["title", "price", "stock", "rating", "category", "upc", "description"]
    assert read_items("books.jsonl") == [
        {name: getattr(book, name) for name in names}
        | {"cover": shop.url + book.cover_path, "url": shop.url + book.path}
        for book in shop.books
    ]


def test_books_notices_the_redesign(cli, shop):
    shop.redesigned = True
    run(cli, "books", shop.url, code=1)
    assert "article.product_pod h3 a" in cli.said and not Path("books.csv").exists()


def test_mixed(cli, shop):
    run(cli, "mixed", shop.url)
    assert [(item["title"], item["voucher"], float(item["sale_price"])) for item in read("mixed.csv")] == [
        (book.title, f"HERON-{book.upc[:4].upper()}", round(book.price * (100 - 5 * book.rating) / 100, 2))
        for book in shop.books[:10]
    ]


def test_quotes(cli, web):
    def quote(text, *tags):
        tags = "".join(f'<a class="tag" href="/tag/{tag}">{tag}</a>' for tag in tags)
        return (
            f'<div class="quote"><q class="text">{text}</q><i class="author">Heron</i>{tags}{links("/author/h")}</div>'
        )

    web["/page/1/"] = quote("Stand still.", "fish", "patience") + f'<li class="next">{links("/page/2/")}</li>'
    web["/page/2/"] = quote("Then strike.")
    web["/author/h"] = '<b class="author-born-date">May 04, 1901</b> <b class="author-born-location">in The Fens</b>'
    run(cli, "quotes", web.url)
    author = {"author": "Heron", "born": "1901-05-04", "birthplace": "The Fens"}
    assert read_items("quotes.jsonl") == [
        {"text": "Stand still.", "tags": ["fish", "patience"], **author},
        {"text": "Then strike.", "tags": [], **author},
    ]
    assert web.targets().count("/author/h") == 1


def monster(number, name, types, first_stat):
    """With the decoys of a wiki page: the one before it, hidden types, a second form and its stats."""

    def form(*names):
        cells = "".join(f'<td><a title="{name} (type)"><b>{name}</b></a></td>' for name in names)
        return f"<td><table><tr>{cells}</tr></table></td>"

    def stats(first):
        labels = enumerate(["HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed"], first)
        rows = (f"<tr><th><div><a>{label}</a>:</div><div>{n}</div></th><td>200 - 300</td></tr>" for n, label in labels)
        return f"<table>{''.join(rows)}</table>"

    dex = 'title="List of Pokémon by National Pokédex number"'
    return f"""<h1>{name} (Pokémon)</h1>
        <a title="Other (Pokémon)">#0999: Other</a> <a {dex}>Pokémon</a> <img src="/other.png">
        <table>
          <tr><th><a {dex}>#{number:04}</a></th></tr>
          <tr><td><img src="/{number}.png"><img src="/second-form.png"></td></tr>
          <tr><td><b><a title="Type">Type</a></b><table><tr>{form(*types)}{form("Dark")}</tr></table></td></tr>
          <tr><td>0<br><small>HP</small></td></tr>
        </table>{stats(first_stat)}{stats(100)}"""


def test_pokemon(cli, web):
    entries = "".join(
        f'<tr><td><a href="/wiki/{name}" title="{name} (Pokémon)">{name}</a><a href="/no" title="Bug (type)">Bug</a>'
        for name in ("Heronix", "Heronix", "Ottr")
    )
    pages = {
        "/wiki/List_of_Pokémon_by_National_Pokédex_number": f'<table class="roundy">{entries}</table>',
        "/wiki/Heronix": monster(7, "Heronix", ["Water", "Flying"], 10),
        "/wiki/Ottr": monster(1010, "Ottr Jr.", ["Water", "Unknown"], 20),
        "/7.png": Reply(b"\x89PNG seven", type="image/png"),
        "/1010.png": Reply(b"\x89PNG more", type="image/png"),
    }
    web["*"] = lambda hit: pages.get(unquote(hit.path))
    run(cli, "pokemon", web.url, "--set", "rate=unlimited")
    found = read("pokemon.json")
    assert [(p["number"], p["name"], p["types"], Path(p["image"]).read_bytes(), p["url"]) for p in found] == [
        (7, "Heronix", ["Water", "Flying"], b"\x89PNG seven", f"{web.url}/wiki/Heronix"),
        (1010, "Ottr Jr.", ["Water"], b"\x89PNG more", f"{web.url}/wiki/Ottr"),
    ]
    stats = {"hp": 10, "attack": 11, "defense": 12, "sp_attack": 13, "sp_defense": 14, "speed": 15}
    assert found[0]["stats"] == json.loads(read("pokemon.db", "pokemon")[0]["stats"]) == stats
    assert sorted(map(unquote, web.targets())) == sorted(pages)

    web.hits.clear()
    run(cli, "pokemon", web.url, "--set", "rate=unlimited")
    assert read("pokemon.json") == found and web.targets() == []


def test_archive(cli, web):
    paths = ["/docs", "/docs/a", "/docs/a?x=1", "/Docs"]
    with Web("127.0.0.2") as other:
        web["/"] = "<h1>/</h1>" + links(*paths, other.url)
        web["*"] = lambda hit: f"<h1>{hit.target}</h1>" + links("/too-deep")
        arguments = ("archive", f"{web.url}/", "--set", "max_depth=1")
        run(cli, *arguments)
        assert other.hits == []
    pages = read("archive.csv")
    assert [list(page.values()) for page in pages] == [
        [f"{web.url}/", "0", "5", "0.8"],
        *([web.url + path, "1", "1", "1.0"] for path in paths),
    ]
    saved = [path.read_text().partition("</h1>")[0] for path in Path("pages").rglob("*") if path.is_file()]
    assert sorted(saved) == sorted(f"<h1>{path}" for path in ["/", *paths])

    web.hits.clear()
    run(cli, *arguments)
    assert read("archive.csv") == pages and web.targets() == []


def run_structured(cli, url):
    Path("urls.txt").write_text(f"{url}\n")
    cli("run", SITES / "structured.yaml", "--var", f"urls={Path('urls.txt').resolve()}")
    return read_items("structured.jsonl")


def test_structured(cli, web):
    event = {"@type": "Event", "name": "Fair"}
    with Web("127.0.0.2") as other:
        script = f'<script type="application/ld+json">{json.dumps(event)}</script>'
        web["/"] = f"<p>Come along</p>{script}{links(f'{other.url}/')}"
        other["/"] = '<p>Plain</p><a href="mailto:a@example.org"></a><a href="javascript:go()"></a>'
        assert run_structured(cli, f"{web.url}/") == [
            {"url": f"{web.url}/", "text": "Come along link", "links": [f"{other.url}/"], "data": [event]},
            {"url": f"{other.url}/", "text": "Plain", "links": [], "data": []},
        ]


def test_structured_stops_by_itself_on_an_endless_site(cli, web):
    web["*"] = lambda hit: links(f"{hit.path}a/", f"{hit.path}b/")
    assert len(run_structured(cli, f"{web.url}/")) == 1024
