"""`try`: one page by a definition's rules, with hints for what found nothing."""
