import re

import pytest

MENU = "<nav><a href=/>Home</a><time datetime=2020-01-01>Today</time></nav>"
SOURCE = "if ripe:\n    pick(a < b)\n\nrest()"


def prose(word, count=3):
    return "".join(
        f"<p>{word}{n} tells how the pickers climb the terraces before dawn, and carry the young leaves down to the"
        " sheds, where they rest until noon.</p>"
        for n in range(count)
    )


def paragraphs(text):
    return " ".join(re.findall(r"(\w+) tells how", text))


@pytest.mark.parametrize("part", ["text", "markdown"])
@pytest.mark.parametrize(
    "body",
    [
        f"<article><h1>Tea</h1><div>{prose('A', 2)}</div><div class=ad>Buy</div><div>{prose('B', 2)}</div></article>",
        f"<div class=cookie-banner>{prose('X')}</div><aside><h1>Tea</h1>{prose('A', 2)}{prose('B', 2)}</aside>",
        f"<div><h1>Tea</h1>{prose('A', 2)}{prose('B', 2)}<details class=CommentBox>{prose('X')}</details></div>",
        f"<div class=comments><h1>Tea</h1>{prose('A', 2)}{prose('B', 2)}<template>{prose('X')}</template></div>",
        f"""<main><section><h1>Tea</h1>{prose("A", 2)}</section><section><h2>More</h2>{prose("B", 2)}</section>
            <section class=related><h2>Also</h2>{prose("X")}</section>
            <section class=comments-area><h2>Replies</h2>{prose("Y")}</section></main>""",
    ],
    ids=["advertisement", "cookie notice", "comments", "template", "sections"],
)
def test_an_article_is_whole_and_alone(value, body, part):
    assert paragraphs(value(MENU + body, f"{{article: {part}}}")) == "A0 A1 B0 B1"


@pytest.mark.parametrize(
    "section",
    [
        "<section id={0}><h2>{0}</h2>{1}</section>",
        "<div class=sect1><h2>{0}</h2>{1}</div>",
        "<h2>{0}<a href=#{0}>#</a></h2>{1}",
    ],
)
def test_a_manual_is_read_whole(value, section):
    parts = {
        "comments": prose("A", 9),
        "cookie-banner": "<dl><dt>pour()<dd>Pours.</dl>",
        "links": "<a href=/x>Index</a>",
    }
    sections = "".join(section.format(*part) for part in parts.items())
    text = value(f"<div role=main>{MENU}{sections}</div><footer>Imprint</footer>", "{article: text}")
    assert text.startswith("comments\n\nA0") and text.endswith("cookie-banner\n\npour()\n\nPours.\n\nlinks\n\nIndex")


def test_a_short_article_keeps_its_form(value):
    body = f"{MENU}<article><h1>Closed</h1><p>We are <b>closed</b> today.</p><p>Come tomorrow.</p></article>"
    assert value(body, "{article: markdown}") == "# Closed\n\nWe are **closed** today.\n\nCome tomorrow."
    assert value(body, "{article: text}") == "Closed\n\nWe are closed today.\n\nCome tomorrow."


def test_a_time_in_a_sentence_stays(value):
    body = f"<article>{prose('A')}<p>The harvest began on <time>3 May</time> and went well.</p></article>"
    assert value(body, "{article: text}").endswith("The harvest began on 3 May and went well.")


def test_an_empty_page_has_no_article(value):
    assert value("<p></p>", "{article: text}") is None


def test_an_article_in_a_text_of_json(value):
    assert paragraphs(value({"body": prose("A")}, "{from: {json: body}, article: text}")) == "A0 A1 A2"


@pytest.mark.parametrize("field", ["{article: markdown}", "{css: article, type: markdown}"])
@pytest.mark.parametrize(
    "block",
    [
        "<pre><code class=language-python>{code}</code></pre>",
        "<pre data-lang=python>{broken}</pre>",
        "<pre class='brush: python'>{numbered}</pre>",
        "<div class=highlight-python><table><tr><td><pre>1\n2\n3\n4</pre><td><pre>{code}\n</pre></table></div>",
        "<div class=highlight-source-python><table>{rows}</table></div>",
    ],
)
def test_code_is_fenced_without_its_line_numbers(value, field, block):
    lines = SOURCE.replace("<", "&lt;").split("\n")
    block = block.format(
        code="\n".join(lines),
        broken="<br>".join(lines),
        numbered="\n".join(f"<span class=lineno>{n} </span>{line}" for n, line in enumerate(lines, 1)),
        rows="".join(f"<tr><td class=blob-num>{n}<td class=blob-code>{line}</tr>" for n, line in enumerate(lines, 1)),
    )
    assert f"\n```python\n{SOURCE}\n```\n" in value(f"<article>{prose('A')}{block}{prose('B')}</article>", field)


@pytest.mark.parametrize("field", ["{article: markdown}", "{css: article, type: markdown}"])
def test_markdown_keeps_what_is_raised_and_drops_permalinks(value, field):
    markup = """<h2>Rows<a href=#rows>¶</a></h2><p>It has 40<sup>2</sup> bushes, says ¶ 3 of <a href=/law>the law</a>
        on <code>tea</code>.</p><img src=/wait.gif data-src=/bush.jpg alt=Bush>"""
    text = value(f"<article>{prose('A')}{markup}{prose('B')}</article>", field)
    assert "## Rows\n\nIt has 40<sup>2</sup> bushes, says ¶ 3 of [the law](http://shop.test/law) on `tea`." in text
    assert "![Bush](http://shop.test/bush.jpg)" in text


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        ("", "<p class=byline>By Ana, March 9, 2026</p>"),
        ("", "<p>9 March 2026</p>"),
        ("<meta name=citation_publication_date content=2026/03/09>", "<time datetime=2025-11-19></time>"),
        ("", "<p>Accepted <time>2 May 2025</time>, published <time>9 March 2026</time></p>"),
        ("", "<p class=dates>Received 2 May 2025; Published 9 March 2026</p>"),
        ("", "<p>Updated <time>2 May 2026</time></p><p><time datetime=2026-03-09>Monday</time></p>"),
    ],
)
def test_the_date_is_the_articles_own(value, head, byline):
    comments = "<div id=comments><time datetime=2026-03-12>Thursday</time></div>"
    body = f"{head}{MENU}{comments}<article><h1>Tea</h1>{byline}{prose('A')}</article>"
    assert value(body, "{article: date}") == "2026-03-09"
    assert value(f"{MENU}<h1>Tea</h1>{prose('A')}{comments}", "{article: date}") is None


@pytest.mark.parametrize(
    "figure",
    [
        "<figure><img src=/a.png><figcaption class=caption>The pot we <em>used</em> then</figcaption></figure>",
        "<div class=wp-caption><img src=/a.png><p id=caption-1 class=wp-caption-text>The pot we <i>used</i> then</div>",
    ],
)
def test_markdown_keeps_captions_and_the_numbers_of_lists(value, figure):
    steps = "<ol><li>Warm the pot.<li>Add the leaves.</ol><p>Pause.</p><ol start=3><li>Pour.<li>Wait.</ol>"
    text = value(f"<article>{prose('A')}{figure}{steps}{prose('B')}</article>", "{article: markdown}")
    assert "\n\nThe pot we *used* then\n\n1. Warm the pot.\n2. Add the leaves.\n\nPause.\n\n3. Pour.\n4. Wait." in text


def test_a_short_post_has_nothing_of_the_page_around_it(value):
    post = "<article><h1>Hours</h1><div class=entry-content><p>Closed on Monday.</p></div></article>"
    body = f"<a href=#main>Skip to content</a><div>Tea blog</div><main>{post}<div>Previous post</div></main>"
    assert value(body, "{article: text}") == "Closed on Monday."


def test_plain_text_keeps_a_power_apart_and_a_title_has_no_permalink(value):
    body = f"<article><h1>Rows<a href=#rows>¶</a></h1>{prose('A')}<p>It has 40<sup>2</sup> bushes.</p></article>"
    assert value(body, "{article: text}").endswith("It has 40² bushes.")
    assert value(body, "{article: title}") == "Rows"


@pytest.mark.parametrize(
    "body",
    [
        "<main><h1>Green tea<a class=headerlink href=#green-tea>¶</a></h1>",
        "<header><h1><a href=/>Leaves</a></h1></header><article><h2>Green tea</h2>",
        "<header><h1><a href=/>Leaves</a></h1></header><main><article><h1>Green tea</h1>",
        "<h1><a href=/green>Green tea</a></h1><article><h2>Picking</h2>",
    ],
    ids=["permalink", "site's name", "two headings", "linked title"],
)
def test_the_title_is_the_articles_own(value, body):
    assert value(f"<title>Leaves - Green tea</title>{body}{prose('A')}", "{article: title}") == "Green tea"
