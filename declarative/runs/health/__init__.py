"""Whether a run may replace the data of an earlier one."""
