import random
import re
import warnings
from pathlib import Path

import pytest

from declarative import compile_site
from rubberneck.web import regexes

WRITTEN = r"""
    a B ß ² . ^ $ | \w \W \d \D \s \S \b \B \. \\ \[ \Z \1 (a|\w) (?:\s|-) (?=\d) (?<!a) { } {e} {1} {,2} {1,}
    * + ? *? ++ [\w-] [^\W\d] [\W_] [a-c] [[:alpha:]] [a&&b] [|~] []a] [^]\s] [+--] [\b] \N{SPACE}
"""
PIECES = WRITTEN.split()
CHARACTERS = "aAbBsSß²é\u0301_-1٣ \n\x1c\xa0{}[]:&|~.\\e"


def spans(matches):
    return [(match.span(), match.groups()) for match in matches]


def test_a_regex_means_what_it_does_to_re():
    rng, compared = random.Random(1), 0
    for _ in range(2500):
        written = rng.choice(["", "", "(?i)", "(?a)", "(?m)"]) + "".join(rng.choices(PIECES, k=rng.randint(1, 4)))
        try:
            with warnings.catch_warnings(action="ignore"):
                pattern = re.compile(written, rng.choice([0, re.DOTALL]))
        except re.error:
            continue
        text = "".join(rng.choices(CHARACTERS, k=30))
        assert spans(regexes.matches(pattern, text, lambda match: False)) == spans(pattern.finditer(text)), written
        assert regexes.sub(pattern, r"<\g<0>>", text) == pattern.sub(r"<\g<0>>", text), written
        compared += 1
    assert compared > 1000


ENDLESS = r"^(a|aa)+\1$"


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (f"fields: {{serial: {{css: h1, regex: '{ENDLESS}'}}}}", "a regex of 'serial' took over"),
        (f"fields: {{serial: {{css: h1, transform: [{{regex_replace: {{'{ENDLESS}': b}}}}]}}}}", "of 'serial' took"),
        (f"""fields: {{serial: {{xpath: '//h1[re:test(., "{ENDLESS}")]'}}}}""", "of 'serial' took"),
        (f"""format: xml, fields: {{serial: {{xpath: '//h1[re:test(., "{ENDLESS}")]'}}}}""", "of 'serial' took"),
        (f"fields: {{serial: h1}}, where: {{serial: {{match: '{ENDLESS}'}}}}", "of 'serial' took"),
        (f"follow: [{{css: a, exclude: '/{ENDLESS[1:]}'}}]", "a regex took over"),
    ],
    ids=range(6),
)
def test_an_endless_regex_fails_its_page(web, monkeypatch, rules, words):
    monkeypatch.setattr(regexes, "SECONDS", 0.1)
    web["/"] = f"<div><h1>{'a' * 90}!</h1><a href='/{'a' * 90}!'>a</a></div>"
    Path("site.yaml").write_text(f"start_urls: [{web.url}/]\npages: {{main: {{{rules}}}}}")
    (failure,) = compile_site("site.yaml").run().failures
    assert words in failure["reason"] and "(a|aa)" in failure["examples"][0]["detail"]
