"""Builds a definition from clicks on a page, for the studio.

`session` has the pages that are open, each a `tab` with its `snapshot`. The `editor` turns a click into new text, by
the rule that `pointing` finds. `preview` says what that text finds.
"""
