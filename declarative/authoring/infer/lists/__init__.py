"""What repeats on a page: its lists, their columns, and the way to their next page."""
