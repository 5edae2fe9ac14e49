"""Finds a definition's selectors again after a redesign.

`known` has what the pages gave before. `pages` sets that beside what they give today, rule by rule, and `apply` puts
the selectors that it is sure of into the definition's text.
"""

from declarative.authoring.repair.proposal import Proposal, propose

__all__ = ["Proposal", "propose"]
