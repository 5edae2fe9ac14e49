"""A run on a cluster is a local run, done elsewhere."""

import re
import shlex
import signal
import threading
import time
from itertools import count

from tests.cluster.harness import HEADINGS, PRODUCTS, SHOP, Cluster, exit_status, said, shop
from tests.support.brokers import free_ports
from tests.support.command import PROJECT, Cli, read_items
from tests.support.server import Reply, in_turn, links, redirect, wait_until


def test_the_manuals_commands_give_the_items_and_leave_nothing_behind(cluster, cli, web):
    manual = (PROJECT / "docs/cluster.md").read_text(encoding="utf-8")
    web["*"] = shop
    cluster.write(SHOP.replace("\n    ", "\n") + re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1], "shop.yaml")
    run, work = (shlex.split(line, comments=True) for line in re.findall(r"^rubberneck-yaml (.*)", manual, re.M))
    workers = [cli.start(*work) for _ in range(2)]
    wait_until(lambda: all("waiting for a run" in said(worker) for worker in workers))
    coordinator = cli.start(*run)
    assert cluster.items(coordinator, f"{cluster.name}.jsonl") == PRODUCTS
    assert [exit_status(worker) for worker in workers] == [0, 0]
    assert len(web.hits) == len({hit.target for hit in web.hits}) == 251
    shares = [int(share) for share in re.findall(r"Worker \S+: (\d+) download", said(coordinator))]
    assert len(shares) == 2 and min(shares) > 0 and sum(shares) >= 251
    assert cluster.brokers.queues() == [] and cluster.redis().keys() == []


def test_the_summary_is_that_of_a_local_run(cluster, cli, web):
    web["/robots.txt"] = "User-agent: *\nDisallow: /private"
    paths = ["/a", "/to-a", "/private", "/dead", "/flaky", "/broken", "/bug", "/nan", "http://elsewhere.invalid/"]
    web["/"] = "<h1>home</h1><img src=/i.png>" + links(*paths)
    web["/to-a"], web["/dead"], web["/broken"] = redirect("/a"), None, Reply(status=500)
    web["/i.png"] = Reply(b"\x89PNG", type="image/png")
    web["*"] = lambda hit: f"<h1>{hit.path}</h1>"
    hooks = """
        def check(item, response):
            if item["title"] == "/bug":
                raise KeyError("no luck")
            return item | {"title": float("nan")} if item["title"] == "/nan" else item
    """
    cli.write(hooks, "hooks.py")
    cluster.write("""
        python: hooks.py
        start_urls: [SITE/]
        pages: {main: {fields: {title: h1, picture: {css: img, type: image}}, follow: [a], process: check}}
        expect: {max_failed: 50%}
    """)
    options = ["--stats", "stats.json", "--set", "retries=1", "--set", "retry_wait=0.02"]
    web["/flaky"] = in_turn(Reply(status=503), "<h1>flaky</h1>")
    items, local = cli.run(*options), cluster.stats()
    picture = cli.folder / items[0]["picture"]
    picture.unlink()
    web["/flaky"] = in_turn(Reply(status=503), "<h1>flaky</h1>")
    web.hits.clear()
    worker = cluster.worker("-v")
    assert cluster.items(cluster.coordinator(*options)) == items and picture.read_bytes() == b"\x89PNG"
    for key in ("pages", "items", "done", "failed", "tables", "failures", "notes", "dead_links"):
        assert cluster.stats()[key] == local[key]
    assert "KeyError at hooks.py:3" in [failure["reason"] for failure in local["failures"]]
    assert web.targets().count("/broken") == 2, "the coordinator's --set holds for its workers"
    assert worker.wait(30) == 0 and f"GET {web.url}/a 200" in said(worker) and "in check" in said(worker)


def test_an_unhealthy_run_replaces_no_file(cluster, cli, web):
    cluster.write("start_urls: [SITE/]\npages: {main: {each: p, fields: {picture: {css: img, type: image}}}}")
    for shown, picture, status, kept in ((12, b"old", 0, b"old"), (2, b"closed", 1, b"old"), (12, b"new", 0, b"new")):
        web["/"] = "".join(f"<p><img src=/{n}.png>" for n in range(shown))
        web["*"] = Reply(b"\x89PNG" + picture, type="image/png")
        worker = cluster.worker()
        assert (exit_status(cluster.coordinator()), exit_status(worker)) == (status, 0)
        files = [cli.folder / item["picture"] for item in read_items(cli.folder / "out.jsonl")]
        assert [file.read_bytes() for file in files] == [b"\x89PNG" + kept] * 12


def test_politeness_and_limits_hold_for_all_workers_together(cluster, web):
    at_once, most = [], []

    def page(hit):
        at_once.append(hit)
        most.append(len(at_once))
        time.sleep(0.2 if len(most) < 8 else 0)
        at_once.remove(hit)
        return "<h1>page</h1>" + links(*map(str, range(100)))

    web["*"] = page
    cluster.write(HEADINGS + "settings: {rate: 20, per_host: 2, max_pages: 30}")
    cluster.waiting_workers(3)
    assert len(cluster.items(cluster.coordinator())) == 30
    times = [hit.at for hit in web.hits]
    assert len(times) == 31 and max(most) == 2 and times[-1] - times[8] > 22 / 20 * 0.8


def test_one_login_serves_all_workers_and_so_does_the_next(cluster, web):
    logins, served = count(1), count()
    valid = [None]

    def log_in(hit):
        valid[0] = str(next(logins))
        return Reply({"token": valid[0]}, headers={"Set-Cookie": f"id={valid[0]}"})

    def guarded(hit):
        if next(served) == 100:
            valid[0] = None
        sent = (hit.headers["Cookie"], hit.headers["Authorization"])
        return shop(hit) if sent == (f"id={valid[0]}", f"Bearer {valid[0]}") else Reply(status=401)

    web["/login"], web["*"] = log_in, guarded
    login = """
    login: {url: SITE/login, form: {user: ada}, fields: {token: {json: token}}}
    settings: {headers: {Authorization: 'Bearer ${login.token}'}}
    """
    cluster.write(SHOP + login)
    cluster.waiting_workers(2)
    assert cluster.items(cluster.coordinator()) == PRODUCTS and web.targets().count("/login") == 2


def test_each_page_sees_the_cookie_of_the_one_before(cluster, web):
    def step(hit):
        n = int(hit.path[1:] or 0)
        body = f"<h1>{hit.headers['Cookie']}</h1>" + (links(f"/{n + 1}") if n < 60 else "")
        time.sleep(0.01)
        return Reply(body, headers={"Set-Cookie": f"n={n}"})

    web["*"] = step
    cluster.write(HEADINGS)
    cluster.waiting_workers(2)
    assert [item["title"] for item in cluster.items(cluster.coordinator())][1:] == [f"n={n}" for n in range(60)]


def test_a_python_spider(cluster, cli, web):
    web["/"], web["/a"], web["/down"] = links("/a", "/down"), "<h1>A</h1>", Reply("sorry", 500)
    spider = """
        from datetime import date
        from rubberneck import Request, Spider

        class Mine(Spider):
            def start_requests(self):
                yield Request("SITE/")

            def parse(self, response):
                yield {"from": response.request.meta.get("from"), "on": date(2020, 1, 2)}
                for href in response.css("a::attr(href)").getall():
                    yield response.follow(href, meta={"from": "home"})

            def on_failure(self, request, failure):
                yield {"from": f"{failure.exception}, {failure.value.text}", "on": None}
    """
    cli.write(spider, "mine.py")
    worker = cluster.worker("-q", site="mine.py")
    items = cluster.items(cluster.coordinator("--accept", "--set", "retries=0", site="mine.py"))
    assert [item["from"] for item in items] == [None, "home", "HTTP 500, sorry"] and items[0]["on"] == "2020-01-02"
    assert exit_status(worker) == 0 and said(worker) == ""


def test_workers_that_do_not_fit_are_refused_while_the_run_waits(cluster, cli, web):
    web["/"] = "<h1>home</h1>"
    cluster.write(HEADINGS + "vars: {n: 1}")
    cluster.write(HEADINGS.replace("h1", "h2") + "vars: {n: 1}", "other.yaml")
    coordinator = cluster.coordinator()
    other_rules, other_values = cluster.worker(site="other.yaml"), cluster.worker("--var=n=2", "--set=robots=false")
    other_redis = cluster.worker("--set", f"redis_url={cluster.brokers.redis_url[:-1]}1")
    assert exit_status(other_rules) == 2 and "refused: its definition differs in the rules " in said(other_rules)
    assert exit_status(other_values) == 2 and "differs in the vars, the setting robots " in said(other_values)
    assert exit_status(other_redis) == 1 and "the coordinator's redis_url" in said(other_redis)
    assert web.hits == [] and "waiting for workers" in said(coordinator) and "was refused" in said(coordinator)
    coordinator.send_signal(signal.SIGINT)
    assert exit_status(coordinator) == 130


def test_two_runs_of_one_site_do_not_mix(cluster, brokers, tmp_path, web):
    both_began, visitors = threading.Barrier(2), count()

    def home(hit):
        both_began.wait(30)
        return Reply(links(*map(str, range(20))), headers={"Set-Cookie": f"visitor={next(visitors)}"})

    web["/"], web["*"] = home, lambda hit: f"<h1>{hit.headers['Cookie']}</h1>"
    (tmp_path / "other").mkdir()
    other = Cluster(brokers, Cli(tmp_path / "other", web))
    other.name = cluster.name
    runs = []
    for one in (cluster, other):
        one.write(HEADINGS)
        runs.append(one.coordinator())
    cluster.cli.started += other.cli.started
    wait_until(lambda: all("waiting for workers" in said(run) for run in runs))
    workers = [cluster.worker(), other.worker()]
    cluster.cli.started.append(workers[1])
    assert [exit_status(process) for process in runs + workers] == [0] * 4
    titles = [[item["title"] for item in read_items(one.cli.folder / "out.jsonl")] for one in (cluster, other)]
    assert sorted(titles) == [["visitor=0"] * 20, ["visitor=1"] * 20]


def test_a_wrong_password_is_named_but_not_shown(cluster, cli):
    cluster.write(HEADINGS)
    for setting, server in (("amqp_url", "RabbitMQ"), ("redis_url", "Redis")):
        url = getattr(cluster.brokers, setting).replace("only-for-tests", "wrong-secret")
        cli("worker", "site.yaml", "-v", *cluster.urls, "--set", f"{setting}={url}", code=1)
        assert server in cli.said and "refused the user name or password" in cli.said and "secret" not in cli.said


def test_an_unreachable_server_is_reported_before_a_run_is_made(cluster, cli):
    cluster.write(HEADINGS)
    (port,) = free_ports(1)
    for setting, scheme, server in (("amqp_url", "amqp", "RabbitMQ"), ("redis_url", "redis", "Redis")):
        nowhere = f"{setting}={scheme}://ada:secret@127.0.0.1:{port}/"
        cli("run", "site.yaml", "--cluster", *cluster.urls, "--set", nowhere, code=1)
        assert f"{server} at 127.0.0.1:{port}" in cli.said and setting in cli.said and "secret" not in cli.said
    assert not list(cli.folder.glob(".rubberneck/*/*.db"))


def test_an_incremental_run_fetches_only_what_is_new_or_failed(cluster, web):
    names = [f"p{number}" for number in range(9)]
    broken = {"p7"}

    def answer(hit):
        name = hit.path[1:]
        if name in names:
            return Reply(status=403) if name in broken else f"<h1>About {name}</h1>"
        first = int(hit.query.get("from", 0))
        rows = "".join(f"<li><a href=/{name}>{name}</a></li>" for name in names[first : first + 3])
        return rows + (f"<a class=on href=/list?from={first + 3}>Older</a>" if first + 3 < len(names) else "")

    def day():
        web.hits.clear()
        worker = cluster.worker()
        items = cluster.items(cluster.coordinator("--stats", "stats.json"))
        assert exit_status(worker) == 0
        return {item["name"]: item["text"] for item in items}

    web["/robots.txt"], web["*"] = "", answer
    cluster.write("""
        start_urls: [{url: SITE/list, query: {since: '${run.last}'}}]
        pages:
          main: {each: li, fields: {name: a}, detail: {css: a, to: post}, next: {css: a.on, until: known}}
          post: {fields: {text: h1}}
        incremental: {key: [name]}
        expect: {max_failed: 50%}
    """)
    assert day()["p7"] is None
    names.insert(0, "new")
    broken.clear()
    whole = {name: f"About {name}" for name in names}
    assert day() == whole
    assert sorted(hit.path for hit in web.hits) == ["/list", "/list", "/new", "/p7", "/robots.txt"]
    began = cluster.stats()["started_at"][:19] + "+00:00"
    names.clear()
    assert day() == whole and web.hits[-1].query == {"since": began}
