"""Work is never lost."""

import socket
from contextlib import closing
from pathlib import Path

from tests.studio import pages
from tests.studio.driver import Person
from tests.studio.pages import CARD_RULES, NAMES
from tests.support.server import wait_until

TITLES = "\n    each: li.tea\n    fields:\n      title: h2"


def kept(studio):
    return studio.call("read", file="site.yaml")["text"]


def test_a_second_window_and_a_restart_keep_the_unsaved_work(person, build, window, studio):
    build(pages.cards(), TITLES)
    second = Person(window, studio)
    with closing(second.tab):
        second.open("site.yaml")
        # A window takes in the other's text when it gets the focus. This one is to miss that.
        second.tab.route("**/api/read", lambda route: route.abort())
        person.pick("p.cost")
        wait_until(lambda: kept(studio) == person.text)
        second.add_line("#")
        second.see("Another window has changed it too")
        second.tab.unroute("**/api/read")
        second.answer("Take the other")
        wait_until(lambda: second.columns() == ["title", "price"])
        second.rename("price", "cost")
        wait_until(lambda: kept(studio) == second.text)
        person.rename("title", "name")
        assert person.columns() == ["name", "cost"]
        wait_until(lambda: kept(studio) == person.text)
    studio.restart()
    person.go()
    person.see("Unsaved")
    person.tab.get_by_role("link", name="site.yaml", exact=True).click()
    person.wait()
    assert person.columns() == ["name", "cost"]


def test_saving_asks_about_a_file_that_has_changed_on_disk(person, build, studio):
    build(pages.cards(), TITLES)
    person.pick("p.cost")
    wait_until(lambda: kept(studio) == person.text)
    Path("site.yaml").write_text("# from an editor\n", encoding="utf-8")
    person.open("site.yaml")
    person.press("Save")
    person.answer("Cancel")
    person.see("Nothing was saved")
    assert "from an editor" in Path("site.yaml").read_text(encoding="utf-8")
    person.press("Save")
    person.answer("Replace it")
    person.see("Saved site.yaml")
    assert Path("site.yaml").read_text(encoding="utf-8") == person.text


def test_run_uses_the_text_on_the_screen_and_never_saves_a_mistake(person, build):
    build(pages.cards(), CARD_RULES)
    good = person.text
    person.add_line("outptu: a")
    person.press("Run")
    person.choose("Run in full")
    person.see("nothing was saved or run")
    person.press("Save")
    assert "would no longer run" in person.answer("Cancel")
    assert Path("site.yaml").read_text(encoding="utf-8") == good
    while person.text != good:
        person.do("Undo")
    Path("site.yaml").write_text(good.replace("title:", "other:"), encoding="utf-8")
    person.press("Run")
    person.choose("Run in full")
    assert "has changed on disk" in person.answer("Replace it")
    wait_until(lambda: person.columns("Rows") == ["title", "price"])
    assert person.values("title", "Rows") == NAMES


def test_a_save_keeps_the_indentation_and_each_lines_ending(person, web):
    web["/"] = pages.cards()
    start = f"# Thé\r\nstart_urls: [{web.url}/]\npages:\r\n    main:"
    Path("site.yaml").write_bytes(f"{start} {{}}\r\noutput: a.csv\n".encode())
    person.open("site.yaml")
    person.pick("h2 a")
    person.save()
    title = person.rules["main"]["fields"]["title"]
    added = f"\r\n        each: li.tea\r\n        fields:\r\n            title: {title}\r\n"
    assert Path("site.yaml").read_bytes() == f"{start}{added}output: a.csv\n".encode()


def test_the_practice_shop_works_after_a_restart_with_its_port_taken(person, studio):
    person.go()
    person.tab.get_by_role("link", name="Try the practice shop").click()
    person.wait()
    person.save()
    port = int(person.address.split(":")[2].split("/")[0])
    studio.restart()
    with socket.create_server(("127.0.0.1", port)):
        person.go()
        person.tab.get_by_role("link", name="Try the practice shop").click()
        person.wait()
    assert len(person.rows()) == 20 and f":{port}/" not in person.address
