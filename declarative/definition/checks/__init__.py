"""Checks that go beyond one key's type."""
