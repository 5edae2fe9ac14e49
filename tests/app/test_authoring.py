"""Checking, drafting, saving, trying and testing a definition, as data."""

from pathlib import Path

import pytest

from declarative import app, authoring
from declarative.app import Site
from rubberneck.errors import UsageError

NAMES = ["Assam", "Sencha", "Keemun", "Rooibos", "Ceylon", "Oolong"]
TEAS = "<ul>" + "".join(f"<li><h2>{name}</h2><p>£{n}.50</p></li>" for n, name in enumerate(NAMES, 1)) + "</ul>"
PATH = Path("site.yaml")


def rules(web, fields="{name: h2}"):
    web["/"] = TEAS
    return f"start_urls: [{web.url}/]\npages: {{main: {{each: li, fields: {fields}}}}}\n"


def test_every_exported_name_is_there():
    assert all(getattr(app, name) for names in app._EXPORTS.values() for name in names)
    assert all(getattr(authoring, name) for name in authoring.__all__)


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://www.shop.co.uk/teas", "shop.yaml"),
        ("https://books.toscrape.com", "books-toscrape.yaml"),
        ("http://127.0.0.1:8000/", "site.yaml"),
        ("http://[::1]/", "site.yaml"),
    ],
)
def test_a_file_is_named_after_its_site(url, name):
    assert app.file_name_for(url) == Path(name)


def test_a_name_that_is_taken_in_any_letter_case_gets_a_number():
    assert app.file_name_for("https://shop.example", [Path("Shop.csv")]) == Path("shop_2.yaml")


def test_a_text_is_checked_without_a_file():
    (mistake, *_) = app.check(PATH, text="start_urls: [http://shop.example/]\npages: {main: {feilds: {a: b}}}\n")
    assert (mistake.severity, mistake.line) == ("error", 2) and not PATH.exists()


def test_a_draft_gives_its_text_and_items_and_writes_nothing(web):
    web["/"] = TEAS
    drafted = app.draft([web.url + "/"], app.examples_of([("tea", " Assam ")]))
    assert drafted.items == [{"tea": name} for name in NAMES]
    assert drafted.path == PATH and not PATH.exists()
    assert Site(PATH, text=drafted.text).try_page().items == drafted.items


@pytest.mark.parametrize("example", [("_tea", "Assam"), ("tea", " ")])
def test_an_example_needs_a_value_and_a_name_that_is_written_out(example):
    with pytest.raises(UsageError):
        app.examples_of([example])


def test_saving_keeps_the_encoding_and_line_ends_and_spares_another_version():
    PATH.write_bytes("a: 1\r\n".encode("utf-16"))
    first = app.read(PATH)
    app.save(PATH, "a: é\n", version=first.version)
    for stale in (first.version, ""):
        with pytest.raises(app.ChangedOnDisk):
            app.save(PATH, "a: 3\n", version=stale)
    assert first.text == "a: 1\n" and PATH.read_bytes() == "a: é\r\n".encode("utf-16")


def test_definitions_are_found_one_folder_deep(tmp_path):
    folder = tmp_path / "sites"
    for name in ("a.yaml", "shop/b.yml", ".hidden/c.yaml", "shop/old/d.yaml"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("start_urls: []")
    (folder / "compose.yaml").write_text("services: {}")
    assert app.find_definitions(folder) == [folder / "a.yaml", folder / "shop/b.yml"]


def test_a_trial_names_what_found_nothing_by_id_and_selector(web):
    trial = Site(PATH, text=rules(web, "{cost: .cost}")).try_page()
    assert not trial.succeeded and [(rule.name, rule.count) for rule in trial.matches] == [("each", 6), ("cost", 0)]
    assert ("field-unmatched", "cost", ".cost") in [(note.id, note.field, note.selector) for note in trial.notes]


def test_a_trial_advises_by_id_and_one_that_fails_is_a_result_too(web):
    site = Site(PATH, text=rules(web))
    web["/empty"] = " "
    assert [advice.id for advice in site.try_page(web.url + "/empty").advice] == ["page-empty"]
    failed = site.try_page(web.url + "/gone")
    assert isinstance(failed, app.FailedTrial) and failed.error.id == "http-status"


def test_recordings_are_compared_with_todays_rules(web):
    app.save(PATH, rules(web))
    (page,) = Site(PATH).record(1).pages
    assert (page.url, page.items) == (web.url + "/", 6) and Site(PATH).test().differences == {}
    app.save(PATH, rules(web, "{name: p}"))
    first = Site(PATH).test().differences[page.name][0]
    assert (first.subject, first.was, first.now) == ("name", '"Assam"', '"£1.50"')


def test_the_builder_hides_a_password_that_a_step_types():
    text = (
        "start_urls: [http://shop.example/]\npages:\n  main:\n    fields: {name: h1}\n"
        "    render: {steps: [{fill: {'input[type=password]': hunter2-typed}}]}\n"
    )
    session = authoring.Session()
    session.use(Site(PATH, text=text).rules)
    assert session.secrets.mask("was hunter2-typed") == "was ***"
