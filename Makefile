# Once .venv exists, its Python is known to be new enough.
PYTHON ?= $(shell test -x .venv/bin/python && echo .venv/bin/python || echo python3)
BIN := .venv/bin

# Handed over as typed, in the environment, so that no shell reads their quotes or dollar signs.
override NOTES := $(value NOTES)
override QUESTION := $(value QUESTION)
override LOCOMO := $(value LOCOMO)
override VAULT := $(value VAULT)
override SEED := $(value SEED)
override FAULTS := $(value FAULTS)
export NOTES QUESTION LOCOMO VAULT SEED FAULTS

.PHONY: help install run test test-full bench chaos lint protos generate lock cluster-up cluster-down clean python
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile

install: python ## Install the project, its lighter extras and the tools into .venv
	@"$(PYTHON)" -m devtools.install dev

run: python ## Serve the sample vault, or NOTES=folder, and answer QUESTION="..."
	@"$(PYTHON)" -m devtools.install embedded
	@$(BIN)/python -m devtools.demo

test: install ## Run the tests on both profiles. ARGS go to pytest
	$(BIN)/scrubjay model fetch
	$(BIN)/python -m devtools.programs
	$(BIN)/python -m pytest -m "not full" -n 2 --dist loadgroup $(ARGS)

test-full: python ## Run the slow tests, in .venv-models with torch. ARGS go to pytest
	@"$(PYTHON)" -m devtools.install models
	.venv-models/bin/scrubjay model fetch
	.venv-models/bin/python -m devtools.programs
	.venv-models/bin/python -m pytest -m full -n 2 --dist loadgroup $(ARGS)

bench: install ## Measure search quality, and speed beside the peer. ARGS=--help lists the other parts
	@$(BIN)/python -m benchmarks $${LOCOMO:+--locomo "$$LOCOMO"} $${VAULT:+--vault "$$VAULT"} $(ARGS)

chaos: install ## Break a cluster under load, and check that nothing is lost. SEED=n FAULTS=200
	@$(BIN)/python -m devtools.chaos $${SEED:+--seed "$$SEED"} $${FAULTS:+--faults "$$FAULTS"}

lint: install ## Check style, types, imports, protos and the lock files
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	buf="$$($(BIN)/python -m devtools.programs buf)" && "$$buf" lint protos
	$(BIN)/python -m devtools.protos --check
	$(BIN)/python -m devtools.reference --check
	$(BIN)/python -m devtools.lock --check

protos: install ## Generate scrubjay.rpc from protos/
	$(BIN)/python -m devtools.protos

generate: install ## Generate the SDK's methods and the reference pages from their declarations
	$(BIN)/python -m devtools.sdk_methods
	$(BIN)/python -m devtools.reference

# An install would fail on the very lock that is out of date, so it runs only when uv is missing.
lock: $(if $(wildcard $(BIN)/uv),,install) ## Fit the lock files to pyproject.toml. UPGRADE="a b" moves pins
	$(BIN)/python -m devtools.lock $(UPGRADE)

cluster-up: install ## Start the cluster profile on loopback; its URL and key go to .cluster/env
	@$(BIN)/python -m devtools.cluster up

cluster-down: install ## Stop it, keeping its data
	@$(BIN)/python -m devtools.cluster down

clean: python ## Stop both servers; remove the environments, caches and the cluster's data
	@"$(PYTHON)" -m devtools.clean

python:
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "Scrubjay needs Python 3.11 or newer. Found: $$("$(PYTHON)" -V 2>&1)" >&2; \
	  echo "Install one and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
