"""A local web app that builds a definition from clicks.

The browser holds the definition's text and sends it with each request to `api`, which hands the work to
`declarative.app` and to the builder in `declarative.authoring`. `static/` is the front end.
"""
