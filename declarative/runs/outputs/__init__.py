"""The files and databases that a run writes."""
