"""`incremental`: what a run need not fetch, and the known items that its outputs hold besides its own."""
