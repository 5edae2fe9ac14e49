PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo studio test lint bench schema

demo: .venv/core
	$(BIN)/rubberneck-yaml demo

studio: .venv/core
	$(BIN)/rubberneck-yaml studio --practice

# Compiled first, as the tests start the command many times and Python may be set not to cache bytecode.
test: lint
	$(BIN)/python -m compileall -q rubberneck declarative
	$(BIN)/pytest -q -n 3 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench
	$(BIN)/python -m compileall -q rubberneck declarative
	for name in compare steps scaling latency startup kills faults cluster; do $(BIN)/python -m benchmarks.$$name || exit; done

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

.venv/bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[fast]' scrapy 'scrapling[fetchers]'
	touch $@ .venv/core
