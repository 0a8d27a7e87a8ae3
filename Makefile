PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo install test test-slow lint reference

demo: install
	$(BIN)/valuescope demo

install: $(VENV)/.installed

test: MARK = not slow
test-slow: MARK = slow
# Many tests start the program anew, and would each compile it where Python keeps no bytecode.
test test-slow: $(VENV)/.installed-dev
	@$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest -n auto --dist loadgroup -m "$(MARK)" $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The page of settings and the Python stub follow from the declarations.
reference: $(VENV)/.installed-dev
	$(BIN)/python -m tests.reference

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("valuescope needs Python 3.11 or newer: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing valuescope into $(VENV)"
	$(INSTALL) -e .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing valuescope and its development tools into $(VENV)"
	$(INSTALL) -e '.[dev]'
	@touch $@ $(VENV)/.installed
