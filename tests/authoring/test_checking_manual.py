import re
import shlex

from declarative.practice import PracticeSite, books_definition
from tests.support.command import PROJECT


def test_the_examples_work(cli):
    manual = (PROJECT / "docs/checking.md").read_text(encoding="utf-8")
    commands = re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1].splitlines()
    (cli.folder / "books.yaml").write_text(books_definition(), encoding="utf-8")
    with PracticeSite() as shop:
        for command in commands:
            cli(*shlex.split(command.replace("http://127.0.0.1:8000", shop.url))[1:])
    assert "1 item" in cli.out
    (cli.folder / "books.yaml").write_text(books_definition().replace("price_color", "cost"), encoding="utf-8")
    cli("test", "books.yaml", code=1)
    shown = re.search(r"```text\n(.*?)```", manual, re.DOTALL)[1]
    assert shown.replace("http://127.0.0.1:8000", shop.url) in cli.out
