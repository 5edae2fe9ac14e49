from rubberneck.web.tree import html


def tree(markup):
    return html.parse(markup).root
