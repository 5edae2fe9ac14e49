"""From pages to rules that read them, for `init`, `repair` and any other tool. It makes no request.

Without examples, `survey` finds a page's lists, and `list_type` or `thing_type` proposes the fields. `from_examples`
starts from values, or from elements that they are pinned to. `doubts` says what may be wrong with either's result.

Beneath these, `locations` finds where a value is, and `candidates` proposes selections that may lead there, each with a
cost for how likely it is to break. They are tried in a `Region`, which runs the real extraction.
"""
