"""iCalendar feeds, as calendar programs and websites really write them."""
