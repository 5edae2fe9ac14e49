import shutil

import pytest

from tests.support.server import Reply

DEFINITION = """
start_urls: [SITE/]
pages:
  listing: {each: p, fields: {name: b, pdf: {css: a, type: file%s}}}
"""


def publish(shop, **contents):
    shop.web["/"] = "".join(f"<p><b>{name}</b><a href=/{name}.pdf></a></p>" for name in contents)
    for name, content in contents.items():
        shop.web[f"/{name}.pdf"] = Reply(f"%PDF-1.4 {content}", type="application/pdf")


@pytest.mark.parametrize(("more", "key"), [("", "name"), (", many: true", "name"), ("", "pdf")])
def test_new_bytes_are_one_change_even_if_the_old_file_was_not_kept(shop, more, key):
    publish(shop, terms=1, menu=1)
    shop.begin("", DEFINITION % more, key=f"key: [{key}]")
    shutil.rmtree(shop.cli.folder / "files")
    publish(shop, terms=1, menu=2)
    ((kind, name, before),) = shop.run()
    assert kind == "changed" and "menu" in name and ".pdf#" in str(before["pdf"])
    assert "#" not in str(shop.history()[0]["item"]) and shop.run() == []


def test_an_ignored_file_is_no_change(shop):
    publish(shop, menu=1)
    shop.begin("ignore: [pdf]", DEFINITION % "")
    publish(shop, menu=2)
    assert shop.run() == []
