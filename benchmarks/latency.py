"""50 hosts that each answer after 100 ms, and 200 requests in flight: how near the crawl comes to 2,000 pages a second.

python -m benchmarks.latency
"""

import asyncio
import sys

from benchmarks.measure import free_port, run_definition, serving

HOSTS, IN_FLIGHT, LATENCY, PAGES = 50, 200, 0.1, 40_000
_BODY = b"<html><head><title>t</title></head><body><h1>Page</h1>" + b"<p>Some text.</p>" * 50 + b"</body></html>"
_ANSWER = (
    b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n" % len(_BODY) + _BODY
)


class _Slow(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._write = transport.write

    def data_received(self, data: bytes) -> None:
        if data.endswith(b"\n\r\n"):
            asyncio.get_running_loop().call_later(LATENCY, self._write, _ANSWER)


async def _serve(port: int) -> None:
    hosts = [f"127.0.0.{number + 1}" for number in range(HOSTS)]
    await (await asyncio.get_running_loop().create_server(_Slow, hosts, port)).serve_forever()


def main() -> None:
    port = free_port()
    with serving([sys.executable, "-m", "benchmarks.latency", str(port)], port):
        for downloader in ("session_pool", "curl"):
            definition = f"""
                start_urls:
                  - url: http://127.0.0.${{host}}:{port}/${{page}}
                    for: {{page: 1..{PAGES // HOSTS}, host: 1..{HOSTS}}}
                pages: {{page: {{fields: {{title: h1}}}}}}
                settings: {{concurrency: {IN_FLIGHT}}}
                components: {{downloader: {downloader}}}
            """
            cost = run_definition(definition.rstrip(), PAGES)
            rate = PAGES / cost.seconds
            print(
                f"{downloader:14}{cost}  {rate:.0f} pages/s, {rate * LATENCY / IN_FLIGHT:.0%} of the bound", flush=True
            )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        asyncio.run(_serve(int(sys.argv[1])))
    else:
        main()
