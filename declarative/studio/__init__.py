"""A local web app that builds a definition from clicks.

The browser holds the definition's text and sends it with each request. `session` has the pages that are open, `actions`
turn a click into new text, and `preview` says what that text finds. `static/` is the front end.
"""
