PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
PYTEST := $(BIN)/pytest -q -rfEs
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-compile
# Each worker would otherwise compile every test again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-long lint bench pins
.SECONDARY:

# make run ARGS="--host 0.0.0.0 --demo"
run: $(VENV)/run.installed
	@$(BIN)/wellworn serve $(ARGS)

test: $(VENV)/run.installed $(VENV)/test.installed
	$(PYTEST) -m "not long" --numprocesses 2 --dist worksteal

# Three workers keep two cores busy, because these tests wait for servers and browsers.
# They are handed out in order, so that no worker goes back from the browsers to the others.
test-long: $(VENV)/run.installed $(VENV)/test.installed
	$(PYTEST) -m long --numprocesses 3 --dist load --maxschedchunk 2
	TEST_DATABASE=postgresql $(PYTEST) --numprocesses 3 -o cache_dir=.pytest_cache/postgresql

lint: export WELLWORN_DATA_DIR := $(VENV)/data
lint: export WELLWORN_DATABASE_URL :=
lint: $(VENV)/run.installed $(VENV)/lint.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/hadolint docker/Dockerfile
	$(BIN)/check-jsonschema --builtin-schema vendor.compose-spec docker/compose.yaml

bench: $(VENV)/run.installed $(VENV)/test.installed $(VENV)/bench.installed
	$(BIN)/python -m benchmarks $(ARGS)

# After changing the dependencies in pyproject.toml. This one needs uv.
pins:
	$(COMPILE) pyproject.toml -o requirements/run.txt
	$(COMPILE) --group test -c requirements/run.txt -o requirements/test.txt
	$(COMPILE) --group lint -c requirements/run.txt -c requirements/test.txt -o requirements/lint.txt
	$(COMPILE) --group bench -c requirements/run.txt -c requirements/test.txt -o requirements/bench.txt

$(VENV)/created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Wellworn needs Python 3.11 or newer. Name one: make PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/run.installed: requirements/run.txt pyproject.toml $(VENV)/created
	$(PIP) --requirement $< --editable .
	@touch $@

$(VENV)/%.installed: requirements/%.txt $(VENV)/created
	$(PIP) --requirement $<
	@touch $@
