"""From values on a page to selectors that find them.

`locations` finds where a value is. `candidates` proposes selections that may lead there, each with a cost for how
likely it is to break. The caller tries them in a `Region`, which runs the real extraction.
"""
