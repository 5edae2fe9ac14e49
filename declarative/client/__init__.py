"""Fetches and reads single pages by a definition's rules, outside a run."""
