"""Makes the README's picture of the studio, on the practice shop: `make picture`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.studio.driver import Person, Studio, chromium

with TemporaryDirectory() as folder, Studio(Path(folder)) as studio, chromium(1360, 860) as window:
    person = Person(window, studio)
    person.go("practice")
    person.wait()
    person.pick("p.star-rating", 1)
    person.page.locator("img").first.evaluate("one => scrollBy(0, one.getBoundingClientRect().top - 20)")
    person.tab.wait_for_timeout(2000)  # until the new line of the definition has stopped flashing
    person.tab.screenshot(path=sys.argv[1])
