"""The files that a definition reads from this machine."""
