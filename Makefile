PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
DESCRIPTIONS := .github-descriptions

.PHONY: descriptions run test coverage lint pin

# Starts Byline on this checkout's own history, and prints the link to open.
run: $(VENV)/.run
	$(BIN)/byline serve $(if $(wildcard .git),.)

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# The same tests, with a report of the lines that they miss, also in htmlcov/.
coverage: export PYTEST_ADDOPTS += --cov --cov-report=term --cov-report=html
coverage: test

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# GitHub's OpenAPI description and example payloads, for the contract tests. It takes npm.
descriptions: $(DESCRIPTIONS)/index.json

$(DESCRIPTIONS)/index.json: Makefile
	mkdir -p $(DESCRIPTIONS)
	cd $(DESCRIPTIONS) && npm pack --silent @octokit/openapi@24.0.0 @octokit/webhooks-examples@7.6.1
	cd $(DESCRIPTIONS) && \
		tar -xzmf octokit-openapi-*.tgz --strip-components 2 package/generated/api.github.com.json && \
		tar -xzmf octokit-webhooks-*.tgz --strip-components 2 package/api.github.com/index.json && \
		rm octokit-*.tgz

# Rewrites the pinned versions after a change to pyproject.toml's dependencies.
pin: $(BIN)/python
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev --constraint requirements.txt -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Byline needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.run: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

$(VENV)/.dev: requirements-dev.txt $(VENV)/.run
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@
