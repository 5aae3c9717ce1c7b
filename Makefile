PYTHON ?= python3
BIN := .venv/bin
COMPILE := uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
	--no-annotate --no-header --quiet

.PHONY: demo test lint install pins

demo: install
	@if [ -f demo/.made-by-make ]; then rm -rf demo; fi
	$(BIN)/residuo demo demo
	@touch demo/.made-by-make

# Compiled first, since tests start many processes, which may be set to keep no bytecode.
test: install
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=. $(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	$(COMPILE) -o requirements.txt
	rm -f .ci/lowest.txt
	$(COMPILE) --resolution lowest-direct -o .ci/lowest.txt
