PYTHON ?= python3
BIN := .venv/bin

PEER ?= ../shared/mediawiki
WORK ?= $(shell mktemp -u)

# Given a folder, djhtml would take only its .html files. robots.txt is plain text, and is left alone.
TEMPLATES := $(shell find templates -name '*.html' -o -name '*.jinja')
DJHTML := $(BIN)/djhtml --tabwidth 2

PYTEST := $(BIN)/pytest -n 2 --dist loadscope

.PHONY: run test test-postgresql format bench

# The site runs without the resolver for phones, and says that it is missing.
run: .venv/.runs
	@$(BIN)/python manage.py install-offline || true
	$(BIN)/python manage.py serve $(ARGS)

test: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(DJHTML) --check $(TEMPLATES)
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(PYTEST) $(ARGS)

# The resolver has no database, and the browser tests are about scripts and layout.
test-postgresql: .venv/.tests
	TEST_DATABASE=postgresql $(PYTEST) --ignore tests/resolver --ignore tests/browser $(ARGS)

format: .venv/.tests
	$(BIN)/ruff format .
	$(DJHTML) $(TEMPLATES)

bench: .venv/.tests
	$(BIN)/python -m benchmarks.run $(PEER) $(WORK) $(ARGS)

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runs: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/.tests: requirements-dev.txt .venv/.runs
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -r requirements-dev.txt
	touch $@
