"""From a click on a saved list page to the studio's table showing the new column, in Chromium.

python -m benchmarks.studio PAGE.html

Each column that is proposed is removed, and made again by a click. It needs the extra `dev`.
"""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.studio.driver import Person, Studio, chromium
from tests.support.server import Reply, Web

ROUNDS = 3
# From the picker's message to the frame after the table has changed.
STOPWATCH = """() => {
  window.took = new Promise((done) => {
    addEventListener("message", ({ timeStamp }) => {
      const stop = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
      new MutationObserver(stop).observe(document.querySelector("thead tr"), { childList: true });
    }, { once: true });
  });
}"""


def main() -> None:
    body, times = Path(sys.argv[1]).read_bytes(), []
    with Web() as web, TemporaryDirectory() as folder, chromium() as window:
        web["/"] = Reply(body)
        # The page's pictures and styles are on live hosts, which must not be asked.
        offline = {"http_proxy": web.url, "https_proxy": web.url, "no_proxy": "127.0.0.1"}
        with Studio(Path(folder), env=offline) as studio:
            person = Person(window, studio)
            with person.tab.expect_response("**/api/view", timeout=120_000) as answer:
                person.begin(web.url)
            page = answer.value.json()["value"]["page"]
            for column in [one for one in page["columns"] if one["kind"] != "link" and one["nodes"]] * ROUNDS:
                person.change(column["name"], "Remove")
                person.tab.evaluate(STOPWATCH)
                person.pick(f'[data-rn="{column["nodes"][len(column["nodes"]) // 2]}"]')
                if not person.tab.get_by_role("menu").count():
                    times.append(person.tab.evaluate("window.took"))
                    person.press("Undo")
                person.press("Undo")
                person.wait()
    print(f"{len(body) / 1e6:.1f} MB, {page['count']:,} rows, {len(page['columns'])} columns, {len(times)} clicks:")
    print(f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
