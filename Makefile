PYTHON ?= python3
BIN := .venv/bin
NEWEST := .venv/newest
THREADS ?= .venv/threads
OLDEST ?= .venv/oldest
NPM := $(shell command -v npm)
MICROMAMBA := $(shell command -v micromamba)
UV := $(BIN)/uv --system-certs --quiet
# For test-newest, test-oldest and test-threads. PROCESSES=0 runs the tests in pytest's own process.
PROCESSES ?= 3
KILLS ?= 100
TESTS ?= --ignore tests/cluster -k 'not postgres and not front_end'

.PHONY: demo studio test test-newest test-oldest test-threads test-windows test-image check-wheels lint bench schema picture

demo: .venv/core
	$(BIN)/rubberneck-yaml demo

studio: .venv/core
	$(BIN)/rubberneck-yaml studio --practice

# Compiled first, as the tests start the command many times and Python may be set not to cache bytecode.
test: lint
	$(BIN)/python -m compileall -q rubberneck declarative
	$(BIN)/pytest -q -n 3 --dist loadfile

# The tests that need no server and don't click through the studio, on the newest Python, from conda-forge.
test-newest: $(NEWEST)/dev
	$(NEWEST)/bin/python -m compileall -q rubberneck declarative
	PYTHONWARNINGS=error::DeprecationWarning $(NEWEST)/bin/pytest -q -n $(PROCESSES) --dist loadfile \
		-W error::DeprecationWarning -W ignore::DeprecationWarning:aiosmtpd.proxy_protocol $(TESTS)

# The same tests, with the lowest version of each dependency and extra. The test tools are the newest that fit.
test-oldest: $(OLDEST)/bin/python | $(BIN)/uv
	$(UV) pip compile --python $< --resolution lowest-direct --extra all pyproject.toml > $(OLDEST)/lowest.txt
	$(UV) pip install --python $< --constraints $(OLDEST)/lowest.txt -e '.[all,test]'
	$< -m compileall -q rubberneck declarative
	$(OLDEST)/bin/pytest -q -n $(PROCESSES) --dist loadfile $(TESTS)

# The same tests, and then the kill benchmark, on the newest free-threaded Python from conda-forge, with the GIL off.
test-threads: $(THREADS)/dev
	$(THREADS)/bin/python -m compileall -q rubberneck declarative
	PYTHON_GIL=0 $(THREADS)/bin/pytest -q -n $(PROCESSES) --dist loadfile $(TESTS)
	PYTHON_GIL=0 $(THREADS)/bin/python -m benchmarks.kills --kills $(KILLS)

test-windows:
	scripts/wine-python -m pytest -q -p no:cacheprovider tests/windows tests/test_system.py tests/runs/test_resume.py \
		tests/export/test_text.py tests/export/test_excel.py tests/watch/test_history.py tests/studio/test_server.py

test-image:
	scripts/test-image

check-wheels: | $(BIN)/uv
	scripts/check-wheels

lint: .venv/dev $(if $(NPM),node_modules)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(if $(NPM),npm run --silent lint,@echo "The studio's front end is not checked, as npm is missing.")

bench: .venv/bench
	$(BIN)/python -m compileall -q rubberneck declarative
	for name in heavy compare steps slow_paths scaling latency startup kills faults incremental cluster; do $(BIN)/python -m benchmarks.$$name || exit; done
	$(BIN)/python -m benchmarks.kills --incremental

schema: .venv/core
	$(BIN)/rubberneck-yaml schema > schemas/site.schema.json

picture: .venv/dev
	$(BIN)/python -m scripts.studio_picture docs/studio.png

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/core

$(NEWEST)/dev: pyproject.toml | $(BIN)/python
	micromamba create -q -y -p $(CURDIR)/$(NEWEST) -c conda-forge python=3.15 pip
	$(NEWEST)/bin/python -m pip install --quiet -e '.[dev]'
	touch $@

# psycopg's binary package has no build for it.
$(THREADS)/dev: pyproject.toml | $(BIN)/uv
	micromamba create -q -y -p $(abspath $(THREADS)) -c conda-forge 'python=*=*_cp3*t' pip
	$(UV) pip install --python $(THREADS)/bin/python psycopg \
		-e '.[threads,fast,browser,cloud,cluster,documents,mcp,notify,parquet,test]'
	touch $@

# conda-forge has the very first 3.11. Without it, uv finds a 3.11 on this machine or downloads one.
$(OLDEST)/bin/python: | $(BIN)/uv
ifdef MICROMAMBA
	micromamba create -q -y -p $(abspath $(OLDEST)) -c conda-forge python=3.11.0 pip
else
	$(UV) venv --seed --python 3.11 $(OLDEST)
endif

.venv/bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[fast]' scrapy 'scrapling[fetchers]'
	touch $@ .venv/core
