"""The real command, driven by the SDK's own client."""

import json
import os
import re
import shutil
import sys
import time
from contextlib import contextmanager
from threading import Event

import pytest

from declarative import compile_site
from tests.support.command import PROJECT, read_items
from tests.support.server import Reply, Web, wait_until

mcp = pytest.importorskip("mcp")
TEAS = "start_urls: [SITE/teas]\npages: {main: {each: .card, fields: {name: h2, cost: .price}, next: a.on}}\n"


class Agent:
    """In a text argument, SITE stands for the address of `web`."""

    def __init__(self, portal, client, folder, web):
        self.portal, self.client, self.folder, self.web = portal, client, folder, web

    def begin(self, tool, progress=None, **arguments):
        filled = json.loads(json.dumps(arguments).replace("SITE", self.web.url))
        return self.portal.start_task_soon(self.client.call_tool, tool, filled, 120, progress)

    def __call__(self, tool, **arguments):
        result = self.begin(tool, **arguments).result()
        assert not result.is_error, result.content
        return result.structured_content

    def refused(self, tool, **arguments):
        result = self.begin(tool, **arguments).result()
        assert result.is_error, result.structured_content
        return result.content[0].text

    def place(self, name, text):
        (self.folder / name).write_text(text.replace("SITE", self.web.url), encoding="utf-8")


@contextmanager
def connected(folder, *options):
    from anyio.from_thread import start_blocking_portal

    env = os.environ | {"SHOP_KEY": "open-key-1", "BANK_KEY": "hush-key-2"}
    arguments = ["-m", "declarative", "mcp", str(folder), *options]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=env)
    with (
        Web() as web,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(server)) as client,
    ):
        yield Agent(portal, client, folder, web)


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent") / "home"
    folder.mkdir()
    (folder / "door").symlink_to(folder.parent)
    (folder.parent / "codes.csv").write_text("code\nhush\n")
    with connected(folder, "--allow-private", "--env", "SHOP_KEY=127.0.0.1") as connection:
        yield connection


def market(web, first_price=10, card="card"):
    prices = [first_price, *range(11, 22)]
    cards = (
        f"<li class={card}><h2>Blend {n}</h2><b class=price>£{price}.50</b></li>" for n, price in enumerate(prices)
    )
    web["/teas"] = f"<h1>Teas</h1><ul>{''.join(cards)}</ul>"


def test_the_tools_and_resources_are_those_of_the_manual(agent):
    manual = (PROJECT / "docs/agents.md").read_text(encoding="utf-8")
    tools = agent.portal.call(agent.client.list_tools).tools
    assert {tool.name for tool in tools} == set(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE))
    assert all(tool.description and tool.output_schema for tool in tools)
    language, schema = (
        agent.portal.call(agent.client.read_resource, f"rubberneck://{name}").contents[0].text
        for name in ("language", "schema")
    )
    assert "page_fields" in language and "schedule" in json.loads(schema)["properties"]
    (example,) = re.findall(r"```json\n(.*?)```", (PROJECT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    assert json.loads(example)["mcpServers"]["rubberneck"]["args"][0] == "mcp"


def test_from_a_page_to_rows_changes_and_a_repair(agent):
    async def progress(*news):
        steps.append(news[0])

    steps = []
    market(agent.web)
    draft = agent("propose", url="SITE/teas", examples={"name": "Blend 1", "cost": "11.50"})
    assert agent("check", definition=draft["definition"])["items"] == draft["items"]
    agent("save", name="drafted", definition=draft["definition"])
    assert compile_site(agent.folder / "drafted.yaml").files_written()[0] == "drafted.csv"
    assert agent("save", name="teas", definition=TEAS + "watch: {key: [name]}")["file"] == "teas.yaml"
    assert "replace: true" in agent.refused("save", name="teas.yaml", definition=TEAS)
    assert agent("run", name="teas", progress=progress)["items"] == 12 and steps == sorted(set(steps)) != []
    market(agent.web, 9)
    assert agent("run", name="teas")["changes"]["changed"] == 1
    assert len(read_items(agent.folder / "teas.jsonl")) == 12
    page = agent("rows", name="teas", offset=4, limit=2)
    assert ([item["name"] for item in page["items"]], page["next_offset"]) == (["Blend 4", "Blend 5"], 6)
    assert [change["before"] for change in agent("changes", name="teas")["changes"]] == [{"cost": "£10.50"}]
    assert {"teas": "healthy"}.items() <= {site["name"]: site["state"] for site in agent("status")["sites"]}.items()
    market(agent.web, 9, card="tile")
    assert re.search(r"^\+.*each", agent("repair", name="teas")["diff"], re.MULTILINE)
    assert ".card" in (agent.folder / "teas.yaml").read_text()


def test_a_page_is_read_as_markdown_without_its_menu(agent):
    story = "<h1>Tea</h1><p>Warm the <b>pot</b> first.</p><h2>Brewing</h2><p>See <a href=/times>the times</a>.</p>"
    agent.web["/guide"] = f"<nav><a href=/basket>Basket</a></nav><article>{story}</article>"
    assert agent("read_page", url="SITE/guide")["markdown"] == (
        f"# Tea\n\nWarm the **pot** first.\n\n## Brewing\n\nSee [the times]({agent.web.url}/times)."
    )


@pytest.mark.parametrize("box", ["main", "div"])
def test_a_list_is_read_with_its_linked_titles(agent, box):
    cards = "".join(f"<article><h3><a href=/{n}>Blend {n}</a></h3><p>£{n}.50</p></article>" for n in range(20))
    agent.web["/list"] = f"<nav><a href=/basket>Basket</a></nav><{box}><h1>Teas</h1>{cards}</{box}>"
    text = agent("read_page", url="SITE/list")["markdown"]
    assert "Basket" not in text
    assert all(f"[Blend {n}]({agent.web.url}/{n})\n\n£{n}.50" in text for n in range(20))


def test_a_long_page_comes_in_parts_from_one_download(agent):
    paragraphs = "".join(f"<p>Steep the leaves for {n} minutes, and pour it all off.</p>" for n in range(1000))
    agent.web["/epic"] = f"<main><h1>Epic</h1>{paragraphs}</main>"
    first = agent("read_page", url="SITE/epic")
    second = agent("read_page", url="SITE/epic", offset=first["next_offset"])
    assert "offset" in first["more"] and "next_offset" not in second
    assert (first["markdown"] + second["markdown"]).count("Steep") == 1000
    assert agent.web.targets().count("/epic") == 1


def test_a_huge_value_is_cut_and_says_so(agent):
    agent.web["/teas"] = f"<p class=card><b class=price>{'tea ' * 200_000}</b></p>" * 3
    checked = agent("check", definition=TEAS)
    assert len(json.dumps(checked)) < 100_000 and "[cut: " in checked["items"][0]["cost"] and checked["more"]


@pytest.mark.parametrize(
    "more",
    [
        "schedule: 1h",
        "extends: scheduled.yaml",
        "extends: door/absent.yaml",
        "watch: {key: [name], notify: [SITE/hook]}",
        "output: s3://teas/rows.csv",
        "output: door/rows.csv",
        "output: ../pages/${item.name}.json",
        "lookups: {codes: {from_file: door/codes.csv}}",
        "settings: {proxy: 'SITE'}",
        "settings: {robots: false}",
        "settings: {chromium: browser}",
        "settings: {headers: {X-Key: '${env.BANK_KEY}'}}",
        "components: {downloader: urllib}",
        "python: hooks.py",
        "output: .rubberneck/teas/watch.db",
        "output: .editor/${item.name}.json",
    ],
)
def test_what_is_not_allowed_is_a_problem_and_is_not_saved(agent, more):
    agent.place("scheduled.yaml", TEAS + "schedule: 6h")
    agent.place("hooks.py", "open('ran', 'w')")
    agent.web.hits.clear()
    checked = agent("check", definition=TEAS + more)
    assert checked["problems"][0]["id"] == "not-allowed" and "items" not in checked
    assert "nothing was saved" in agent.refused("save", name="away", definition=TEAS + more)
    assert not (agent.web.hits or (agent.folder / "away.yaml").exists() or (agent.folder / "ran").exists())


def test_names_and_addresses_lead_to_no_file_outside(agent):
    outside = agent.folder.parent / "codes.csv"
    for name in ("../away", "door/away", str(outside.with_name("away")), "", "a\0b", ".hidden"):
        agent.refused("save", name=name, definition=TEAS)
    for url in (str(outside), outside.as_uri()):
        assert "https://" in agent.refused("read_page", url=url) + agent.refused("propose", url=url)
    assert sorted(path.name for path in outside.parent.iterdir()) == ["codes.csv", "home"]


@pytest.mark.parametrize("name", [".env", ".private/keys.csv", "plain.csv"])
def test_hidden_files_are_not_read(agent, name):
    (agent.folder / ".private").mkdir(exist_ok=True)
    if name == "plain.csv":
        (agent.folder / name).symlink_to(".private/linked.csv")
    agent.place(name, "KEY=hush-3\nOTHER=hush-4\n")
    for definition in (
        f"extends: {name}",
        TEAS.replace("SITE/teas", f"{{from_file: {name}}}"),
        TEAS + f"lookups: {{keys: {{from_file: {name}}}}}",
        TEAS + f"settings: {{cookies: {name}}}",
    ):
        said = str(agent.begin("check", definition=definition).result())
        assert "is hidden" in said and "hush" not in said


def test_a_call_that_makes_no_progress_is_ended(tmp_path):
    released = Event()
    patient = TEAS + "settings: {timeout: 1d}"
    with connected(tmp_path, "--allow-private", "--stall", "1s") as agent:
        agent.web["/teas"] = lambda hit: released.wait(100) and "late"
        agent("save", name="teas", definition=patient)
        calls = [agent.begin("check", definition=patient), agent.begin("run", name="teas")]
        checked, ran = (str(call.result()) for call in calls)
        released.set()
    assert "no request has ended for 1 s" in checked and "made no progress" in ran


def test_what_a_person_has_scheduled_is_not_the_agents_to_steer(agent):
    agent.place("shared.yaml", TEAS)
    agent.place("nightly.yaml", "extends: shared.yaml\nschedule: 6h\nwatch: {key: [name], notify: [SITE/hook]}")
    assert "only a person" in agent.refused("save", name="shared", definition=TEAS, replace=True)
    agent.place("weekly.yaml", "extends: lost.yaml\nschedule: 7d\nsettings: {cookies: ../jar.txt}")
    assert "only a person" in agent.refused("save", name="lost", definition=TEAS)
    listed = TEAS.replace("SITE/teas", "{from_file: lists/wanted.csv}, {from_file: lists/wanted.md}")
    agent.place("listed.yaml", listed + "schedule: 6h")
    for more in (
        "output: lists/wanted.csv",
        "output: lists/${item.name}.md",
        "settings: {files_dir: lists}",
        "watch: {key: [name], output: lists/wanted.csv}",
    ):
        assert "reads wanted" in agent.refused("save", name="over", definition=TEAS + more)
    agent("save", name="beside", definition=TEAS + "output: [lists/found.csv, 'lists/${item.name}.json']")
    assert "notify" in agent.refused("run", name="nightly")
    assert agent("status", name="nightly")["sites"][0]["next_run"]


def test_a_variable_reaches_its_host_and_is_never_shown(agent):
    agent.web["/teas"] = lambda hit: f"<p class=card><b class=price>{hit.headers['X-Key']}</b></p>"
    definition = TEAS + "settings: {headers: {X-Key: '${env.SHOP_KEY}'}}"
    agent("save", name="keyed", definition=definition)
    said = [agent("check", definition=definition), agent("run", name="keyed"), agent("rows", name="keyed")]
    assert agent.web.hits[-1].headers["X-Key"] == "open-key-1" and said[2]["total"] == 1
    assert "open-key" not in json.dumps(said) + (agent.folder / "keyed.jsonl").read_text()
    elsewhere = definition.replace("SITE/teas", "SITE/teas, 'http://127.0.0.2:9/'")
    assert "only for 127.0.0.1" in agent.refused("save", name="elsewhere", definition=elsewhere)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_installed_browser_renders(agent):
    agent.web["/teas"] = "<body><script>document.write('<div class=card><h2>Drawn</h2></div>')</script>"
    checked = agent("check", definition=TEAS.replace("each:", "render: true, each:"))
    assert [item["name"] for item in checked["items"]] == ["Drawn"], checked


def test_calls_at_once_keep_the_hosts_pace_together(agent):
    times = []
    with Web() as slow:
        slow["/robots.txt"] = Reply("User-agent: *\nCrawl-delay: 1\n", type="text/plain")
        slow["*"] = lambda hit: times.append(time.monotonic()) or "<main><p>Tea</p></main>"
        calls = [agent.begin("read_page", url=f"{slow.url}/{number}") for number in range(4)]
        assert not any(call.result().is_error for call in calls)
    assert times[-1] - times[0] > 2.4


def test_a_cancelled_run_stops_and_can_be_resumed(agent, monkeypatch):
    def endless(hit):
        time.sleep(0.1)
        return f"<div class=card><h2>{hit.target}</h2></div><a class=on href=?n={int(hit.query.get('n', 0)) + 1}>on</a>"

    agent.web["/teas"] = endless
    agent("save", name="endless", definition=TEAS)
    call = agent.begin("run", name="endless")
    wait_until(lambda: "/teas?n=3" in agent.web.targets())
    call.cancel()
    monkeypatch.chdir(agent.folder)
    wait_until(lambda: compile_site("endless.yaml").status(measures=False).state == "unfinished", every=0.3)


def test_private_addresses_are_refused_by_default(tmp_path):
    with connected(tmp_path) as agent:
        market(agent.web)
        assert "--allow-private" in agent.refused("read_page", url="SITE/teas")
        agent("save", name="teas", definition=TEAS + "settings: {allowed_domains: [127.0.0.1]}")
        assert [failure["id"] for failure in agent("run", name="teas")["failures"]] == ["private-address"]
        assert agent.web.hits == []
