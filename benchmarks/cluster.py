"""How a crawl grows with its workers, and how many results a second one coordinator commits.

python -m benchmarks.cluster

It starts its own site, RabbitMQ and Redis on loopback. A rate is taken from the coordinator's log, over the middle 80%
of the requests, so that it leaves out the start of the processes.
"""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from datetime import datetime

from benchmarks.measure import COMMAND, digest, free_port, scratch, serving
from tests.support.brokers import Brokers, missing, private_brokers

LATENCY, CONCURRENCY = 0.2, 8
PAGES_PER_WORKER, FAST_PAGES = 400, 30_000
_BODY = b"<html><head><title>t</title></head><body><h1>Page</h1><p>Some text.</p></body></html>"
_ANSWER = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (len(_BODY), _BODY)


class _Site(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._write = transport.write

    def data_received(self, data: bytes) -> None:
        if data.endswith(b"\n\r\n"):
            asyncio.get_running_loop().call_later(LATENCY if b" /slow/" in data else 0, self._write, _ANSWER)


async def _serve(port: int) -> None:
    await (await asyncio.get_running_loop().create_server(_Site, "127.0.0.1", port)).serve_forever()


def crawl(brokers: Brokers, url: str, pages: int, workers: int, concurrency: int) -> tuple[float, float]:
    """Results a second, and results per second of the coordinator's processor time."""
    definition = {
        "start_urls": [{"url": url + "/${n}", "for": {"n": f"1..{pages}"}}],
        "pages": {"page": {"fields": {"title": "h1"}}},
        "settings": {
            "concurrency": concurrency,
            "per_host": workers * concurrency,
            "amqp_url": brokers.amqp_url,
            "redis_url": brokers.redis_url,
        },
    }
    with scratch() as folder, ExitStack() as stack:
        (folder / "site.yaml").write_text(json.dumps(definition))
        for _ in range(workers):
            worker = stack.enter_context(subprocess.Popen([COMMAND, "worker", "site.yaml", "-q"], cwd=folder))
            stack.callback(worker.terminate)
        command = [COMMAND, "run", "site.yaml", "--cluster", "-q", "--log", "log.jsonl"]
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
        if status or digest(folder / "site.jsonl")[0] != pages:
            sys.exit("the crawl did not give every item")
        with (folder / "log.jsonl").open() as log:
            times = [record["time"] for record in map(json.loads, log) if record["action"] == "done"]
    first, last = pages // 10, pages - pages // 10
    rate = (last - first) / (datetime.fromisoformat(times[last]) - datetime.fromisoformat(times[first])).total_seconds()
    return rate, pages / (usage.ru_utime + usage.ru_stime)


def main() -> None:
    if absent := missing():
        sys.exit(f"this benchmark needs {' and '.join(absent)}")
    port = free_port()
    with private_brokers() as brokers, serving([sys.executable, "-m", "benchmarks.cluster", str(port)], port) as url:
        print(f"{LATENCY * 1000:.0f} ms a page, {CONCURRENCY} requests at once on each worker:")
        rates = {}
        for workers in (1, 2, 4):
            rates[workers], _ = crawl(brokers, f"{url}/slow", PAGES_PER_WORKER * workers, workers, CONCURRENCY)
            print(f"  workers: {workers}  {rates[workers]:6.0f} pages/s  {rates[workers] / rates[1]:.2f} x", flush=True)
        rate, per_core = crawl(brokers, f"{url}/fast", FAST_PAGES, 2, 64)
        print(f"No latency, 2 workers: {rate:.0f} results/s; {per_core:.0f} per second of the coordinator's CPU time")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        asyncio.run(_serve(int(sys.argv[1])))
    else:
        main()
