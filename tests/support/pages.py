from rubberneck.web import html


def tree(markup):
    return html.parse(markup).root
