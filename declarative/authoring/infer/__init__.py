"""From values on a page to selectors that find them.

`places` finds where a value is, and `candidates` proposes ways to get there, each with a cost for how likely it is to
break. Nothing here decides that a candidate works: its caller tries it in a `Scope`, which runs the real extraction.
"""
