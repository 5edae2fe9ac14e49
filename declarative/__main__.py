"""`python -m declarative` is `rubberneck-yaml`."""

from declarative.cli import main

main(prog_name="rubberneck-yaml")
