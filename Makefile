PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test lint

run: .venv/installed
	exec $(BIN)/genomiser serve $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	GENOMISER_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing Genomiser into .venv"
	$(INSTALL) --editable .
	@touch $@

.venv/installed-%: requirements.txt pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/installed
