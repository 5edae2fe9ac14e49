PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench schema

demo: .venv/core
	$(BIN)/rubberneck-yaml demo

test: lint
	$(BIN)/pytest -q -n 3 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: .venv/core
	$(BIN)/rubberneck-yaml schema > schemas/site.schema.json

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/core
