"""A local web app that builds a definition from clicks.

The browser holds the definition's text and sends it with each request to `api`. `session` has the pages that are open,
each a `tab` with its `snapshot`. `actions` turn a click into new text: `pointing` finds the rule, and `splice` writes
it. `preview` says what that text finds. `static/` is the front end.
"""
