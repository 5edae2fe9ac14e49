"""Pages that have gone wrong under clicks."""

from tests.support.server import redirect

TEAS = [("Assam", "4.50", 12), ("Sencha", "6.00", 40), ("Keemun", "5.25", 7), ("Rooibos", "3.10", 25)]
TEAS += [("Ceylon", "3.75", 3), ("Oolong", "9.00", 18)]
NAMES = [name for name, _, _ in TEAS]
JOBS = ["Designer", "Engineer", "Senior Engineer", "Accountant", "Engineering Manager", "Cook"]
TAGS = [["life", "love", "art"], ["humour"], ["art", "books"], ["time", "life", "work", "hope"], ["books", "love"]]
AUTHORS = ["Ada", "Ada", "Bo", "Cy", "Di"]
CARD_RULES = "\n    each: li.tea\n    fields:\n      title: h2\n      price: p.cost"
QUOTE_RULES = "\n    each: .quote\n    fields:\n      text: .text\n      author: .author"


def cards(teas=TEAS):
    card = '<li class=tea><h2><a href="/tea/{0}">{0}</a></h2><p class=cost>£{1}</p></li>'
    return "<ul>" + "".join(card.format(*tea) for tea in teas) + "</ul>"


def tea_page(hit):
    name = hit.path.rpartition("/")[2]
    return (
        f"<div class='product_main'><h1>{name}</h1><p class=origin>Hills of {name}</p>"
        f"<span>Loose</span> <em>100 g</em> <b>New</b><p>A fine {name}</p></div>"
    )


def jobs():
    return "".join(f"<div class=job><h3>{job}</h3><p class=place>Oslo</p></div>" for job in JOBS)


def papers():
    """A row is two elements, and most rows have the same words in their first."""
    paper = (
        "<dt><a href=/abs/{0}>paper:{0}</a> [<a href=/pdf/{0}>pdf</a>]</dt>"
        "<dd><div class=name>On the number {0}</div><div class=subject>{1}</div></dd>"
    )
    return "<dl>" + "".join(paper.format(100 + n, "Physics" if n % 3 else "Logic") for n in range(9)) + "</dl>"


def quotes():
    blocks = []
    for number, (tags, author) in enumerate(zip(TAGS, AUTHORS, strict=True)):
        links = " ".join(f"<a class=tag href=/tag/{tag}>{tag}</a>" for tag in tags)
        blocks.append(
            f"<div class=quote><span class=text>Saying number {number} is a wise one.</span> "
            f"<span>by <small class=author>{author}</small> <a href=/author/{author}>(about)</a></span>"
            f"<div class=tags>Tags: <meta class=keywords content={','.join(tags)}> {links}</div></div>"
        )
    return "".join(blocks)


def author_page(hit):
    """Its address redirects to the same with a slash."""
    if not hit.path.endswith("/"):
        return redirect(f"{hit.path}/")
    return f"<h3>{hit.path.split('/')[2]}</h3><p class=born>Born in {hit.path.split('/')[2]}ville</p>"


def covered():
    """Each card lies under an empty link."""
    card = (
        "<div class=card style='position: relative'><h3>{0}</h3><p class=cost>£{1}</p>"
        "<a href=/tea/{0} style='position: absolute; inset: 0'></a></div>"
    )
    return "".join(card.format(*tea) for tea in TEAS)


def paged(hit):
    """Three pages of teas, with links both ways."""
    number = int(hit.query.get("page", 1))
    back = f"<a class=back href='/?page={number - 1}'>Previous</a> " if number > 1 else ""
    on = f"<a class=on href='/?page={number + 1}'>Next</a>" if number < 4 else ""
    return cards([(f"{name}{number}", *rest) for name, *rest in TEAS]) + f"<nav>{back}{on}</nav>"


def member_form(hit):
    """Only Assam has ever logged in, and the boxes for that have the same class as those for joining."""
    name = hit.path.rpartition("/")[2]
    boxes = "<p>Day: <input class=day name={0}_0 value='{1}'><br>Hour: <input class=hour name={0}_1 value='{2}'></p>"
    seen = boxes.format("seen", *(("2024-05-06", "11:00") if name == "Assam" else ("", "")))
    joined = boxes.format("joined", "2020-01-02", f"09:0{NAMES.index(name)}")
    ticks = (
        f"<input type=checkbox name=active checked><input type=checkbox name=staff {'checked' * (name == 'Keemun')}>"
    )
    return f"<h1>{name}</h1><form><div>{seen}</div><div>{joined}</div>{ticks}</form>"


POST_TAGS = dict(zip(NAMES, [[], ["soil"], [], ["soil", "water"], ["bees", "sun", "soil"], ["sun"]], strict=True))


def post(hit):
    """It has the label for its tags even when it has none."""
    name = hit.path.rpartition("/")[2]
    links = ", ".join(f"<a href=/?tag={tag} rel=tag>{tag}</a>" for tag in POST_TAGS[name])
    tags = f"<div class='taxonomy-post_tag terms'>{links}</div>" if links else ""
    return (
        f"<link rel=alternate title='Comments Feed' href=/feed>"
        f"<main><h1>{name}</h1><div class=columns><div class=column><div class='taxonomy-category terms'>"
        f"<a href=/?cat=1 rel=tag>News</a></div></div><div class=column><div class=group><p>Tags:</p>{tags}</div></div>"
        "</div><div class=replies><h2>Comments</h2><p>None yet</p></div></main>"
    )
