# Each target sets up what it needs in $(VENV). Only Python 3.11+ and make are assumed.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint bench docs clean

demo: $(VENV)/.has-sqlmine
	@$(BIN)/sqlmine demo

test: $(VENV)/.has-test
	$(BIN)/python -m pytest -n auto $(if $(SLOW),,-m 'not slow') $(ARGS)

# mypy and dbt need different versions of one library, so the linters live apart.
lint: VENV = .venv-lint
lint:
	@$(MAKE) --no-print-directory VENV=$(VENV) $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

docs: $(VENV)/.has-sqlmine
	$(BIN)/python -m docs.generate

clean:
	rm -rf $(VENV) .venv-lint build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-sqlmine: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
