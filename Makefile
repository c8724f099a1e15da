PYTHON ?= python3
BIN := .venv/bin
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
PYTEST = $(BIN)/pytest -q -rfEs -m "$(MARKED)"
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-compile
# Each worker would otherwise compile every test again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-long test-sqlite test-postgresql lint bench pins
.SECONDARY:

# make run ARGS="--host 0.0.0.0 --demo"
run: .venv/run.installed
	@$(BIN)/wellworn serve $(ARGS)

test: MARKED := not long
test-long: MARKED := long
test test-long: .venv/run.installed .venv/test.installed
	@$(MAKE) --no-print-directory --jobs 2 test-sqlite test-postgresql MARKED="$(MARKED)"

# Three workers keep two cores busy, because many tests wait for a server or a browser.
# Tests are handed out in order, so that no worker goes back from the browsers to the others.
test-sqlite: .venv/run.installed .venv/test.installed
	TEST_DATABASE=sqlite $(PYTEST) --numprocesses 3 --dist load --maxschedchunk 2

test-postgresql: .venv/run.installed .venv/test.installed
	TEST_DATABASE=postgresql $(PYTEST) -o cache_dir=.pytest_cache/postgresql

lint: export WELLWORN_DATA_DIR := .venv/data
lint: export WELLWORN_DATABASE_URL :=
lint: .venv/run.installed .venv/lint.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/hadolint docker/Dockerfile
	$(BIN)/check-jsonschema --builtin-schema vendor.compose-spec docker/compose.yaml

bench: .venv/run.installed .venv/test.installed .venv/bench.installed
	$(BIN)/python -m benchmarks $(ARGS)

# After changing the dependencies in pyproject.toml. This one needs uv.
pins:
	$(COMPILE) pyproject.toml -o requirements/run.txt
	$(COMPILE) --group test -c requirements/run.txt -o requirements/test.txt
	$(COMPILE) --group lint -c requirements/run.txt -c requirements/test.txt -o requirements/lint.txt
	$(COMPILE) --group bench -c requirements/run.txt -c requirements/test.txt -o requirements/bench.txt

.venv/created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Wellworn needs Python 3.11 or newer. Name one: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	@touch $@

.venv/run.installed: requirements/run.txt pyproject.toml .venv/created
	$(PIP) --requirement $< --editable .
	@touch $@

.venv/%.installed: requirements/%.txt .venv/created
	$(PIP) --requirement $<
	@touch $@
