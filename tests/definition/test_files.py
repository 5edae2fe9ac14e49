"""Files as people save them, files past the limits, and the commands."""

import json
from pathlib import Path

import pytest

from declarative.definition import check, load

SITE = "start_urls:\n  - http://shop.test/\npages:\n  main:\n    fields:\n      thé: h1  # note\n"


@pytest.mark.parametrize(
    "data",
    [
        SITE.encode("utf-8-sig"),
        SITE.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + SITE).encode("utf-16-be"),
        SITE.replace("\n", "\r").encode(),
        SITE.replace("\n", " \t\n\n").encode(),
        f"%YAML 1.2\n---\n{SITE}...\n".encode(),
        json.dumps(
            {"start_urls": ["http://shop.test/"], "pages": {"main": {"fields": {"thé": "h1"}}}}, indent="\t"
        ).encode(),
    ],
)
def test_the_same_definition_saved_another_way(data):
    Path("site.yaml").write_bytes(data)
    assert load("site.yaml") == load("site.yaml", text=SITE)


@pytest.mark.parametrize(
    ("data", "id", "line", "says"),
    [
        (SITE.encode("cp1252"), "encoding", 6, "UTF-8"),
        (b"{\\rtf1 start_urls}", "encoding", 0, "plain text"),
        (b"# nothing yet\n", "empty-value", 1, "start_urls"),
        (b"#" * (2**20 + 1), "limit", 0, "1 MB"),
        (b"a: " + b"[" * 100_000, "limit", 1, "64 levels"),
        ("".join(f"x-{n}: &a{n} [{f'*a{n - 1}' if n else 1}]\n" for n in range(99)).encode(), "limit", 63, "64 levels"),
        (
            "".join(f"x-{n}: &a{n} [{f'*a{n - 1},' * 9 if n else 1}]\n" for n in range(30)).encode(),
            "limit",
            6,
            "aliases",
        ),
        (f"x-a: &a {'a' * 100_000}\nx-b: [{'*a,' * 200}]".encode(), "limit", 2, "aliases"),
        (
            f"start_urls: [http://a/]\npages: {{{''.join(f'p{n}: {{}},' for n in range(201))}}}".encode(),
            "limit",
            2,
            "200",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_refused(data, id, line, says):
    Path("site.yaml").write_bytes(data)
    (found,) = check("site.yaml")
    assert (found.id, found.line) == (id, line) and says in str(found)


def test_vars_cannot_multiply_without_end():
    vars = "".join(f"  v{n}: {f'${{v{n - 1}}}' * 10 if n else 'x'}\n" for n in range(30))
    assert [found.id for found in check("site.yaml", text=f"{SITE}vars:\n{vars}")] == ["limit"]


def test_problems_past_the_limit_are_not_listed():
    found = check("site.yaml", text=SITE + "".join(f"      f{n}: h1[\n" for n in range(600)))
    assert len(found) == 501 and found[-1].id == "limit"


def test_a_missing_file_and_a_folder():
    Path("sites").mkdir()
    Path("sites/shop.yaml").touch()
    assert "no such file" in str(missing := check("sites/shop.yml")[0]) and "shop.yaml" in missing.hint
    assert "folder" in str(folder := check("sites")[0]) and "shop.yaml" in folder.hint


def test_validate(cli):
    cli.write(SITE, "good.yaml")
    cli.write(SITE + "  other: {}", "odd.yaml")
    cli.write(SITE.replace("h1", "h1["), "bad.yaml")
    cli("validate", "good.yaml", "odd.yaml")
    assert "good.yaml: valid\n" in cli.out and "odd.yaml:7:3: warning" in cli.out
    cli("validate", "bad.yaml", "none.yaml", "good.yaml", "--format", "json", code=2)
    bad, missing = json.loads(cli.out)
    assert (bad["file"], bad["line"], bad["column"], bad["id"]) == ("bad.yaml", 6, 12, "bad-css")
    assert (bad["at"], missing["id"]) == (["pages", "main", "fields", "thé"], "unreadable-file")
    for option in ("--var", "--set"):
        cli("validate", "good.yaml", option, "colour=red", code=2)
        assert f"{option} colour" in cli.said
