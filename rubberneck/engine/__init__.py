"""Runs a spider: worker pools, routing and work orders."""
