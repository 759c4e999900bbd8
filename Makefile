# Every target does its own set-up. All that it needs is Python 3.11 or later.
PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11,$(shell \
	$(name) -c 'import sys; sys.version_info >= (3, 11) and print("$(name)")' 2>/dev/null)))
BIN := .venv/bin
VENV := .venv/.installed
PROGRAM := $(BIN)/python -m tools.binaries
OLDEST = $(shell $(PYTHON) -c 'from tools.binaries import OLDEST; print(OLDEST)')

.PHONY: help venv demo test test-slow test-alerts lint lab-images e2e e2e-oldest bench bench-coverage bench-leaders bench-upgrade crds known-flags release requirements clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9%-]+:.*## / {sub("%", "MARKER", $$1); printf "  %-16s%s\n", $$1, $$2}' Makefile

demo: $(VENV) ## Watch a good change and a bad one on a new kind cluster
	@e2e/run python -m e2e.demo

test: $(VENV) ## Run the unit and integration tests; needs no Docker and no root
	$(BIN)/pytest -m "not slow" $(ARGS)

test-slow: $(VENV) ## Run the long integration tests
	$(BIN)/pytest -m slow $(ARGS)

test-alerts: ## Test the alert rules with promtool
	tools/promtool check rules charts/lastgood/alerts.yaml
	tools/promtool test rules tests/packaging/alerts.yaml

lint: $(VENV) ## Check style, types, layers and the chart
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	"$$($(PROGRAM) helm)" lint --strict --quiet charts/lastgood

e2e: export KIND_LAB_ALSO = 1.33.4 $(OLDEST)
e2e-kubeadm e2e-components e2e-versions bench-upgrade: export KIND_LAB_ALSO = 1.33.4
lab-images e2e-core e2e-rollouts: export KIND_LAB_ALSO = $(OLDEST)

lab-images: $(VENV) ## Build what e2e-core needs in the lab ahead of time
	e2e/run true

e2e: $(VENV) ## Run every test on kind
	e2e/run pytest e2e $(ARGS)

e2e-oldest: $(VENV) ## Run CI's suite on the oldest Kubernetes that lastgood supports
	KIND_LAB_VERSION=$(OLDEST) LASTGOOD_E2E_VERSION=$(OLDEST) e2e/run pytest e2e -m core $(ARGS)

e2e-%: $(VENV) ## Run one suite on kind: e2e-core is CI's, and e2e/conftest.py lists the others
	e2e/run pytest e2e -m $* $(ARGS)

bench: $(VENV) $(if $(ARGS),,bench-coverage bench-leaders bench-upgrade) ## Measure a hand edit and lastgood side by side on kind, and coverage
	e2e/run python -m bench $(ARGS)

bench-coverage: $(VENV) ## Measure coverage alone; needs no Docker
	$(BIN)/python -m bench.coverage

bench-leaders: $(VENV) ## Measure the controller manager's and the scheduler's time with no leader
	e2e/run python -m bench.leaders

bench-upgrade: $(VENV) ## Measure an upgrade by kubeadm and one by lastgood
	e2e/run python -m bench.upgrade

crds: $(VENV) ## Generate the CRDs, the JSON Schemas and the reference from the models
	$(BIN)/python -m lastgood.api.crds crds
	$(BIN)/python -m lastgood.api.crds charts/lastgood/definitions
	$(BIN)/python -m lastgood.api.reference > docs/reference.md
	$(BIN)/python -m lastgood.api.json_schemas schemas

known-flags: $(VENV) ## Ask the real binaries for their flags and feature gates, for the offline check
	$(BIN)/python -m tools.known_flags

release: $(VENV) ## Build everything that a release consists of into dist/; ARGS=--help lists the options
	e2e/run python -m tools.release $(ARGS)

requirements: COMPILE = $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate $(ARGS)
requirements: $(VENV) ## Pin the dependencies anew; ARGS=--upgrade takes the latest
	$(BIN)/pip install --quiet uv
	$(COMPILE) pyproject.toml -o requirements/runtime.txt
	$(COMPILE) pyproject.toml --group dev --constraint requirements/runtime.txt -o requirements/dev.txt
	echo hatchling | $(COMPILE) - --constraint requirements/dev.txt -o requirements/build.txt

venv: $(VENV) ## Make the virtual environment

$(VENV): pyproject.toml requirements/dev.txt
	$(if $(PYTHON),,$(error lastgood needs Python 3.11 or later. Install it, or name it: make PYTHON=/path/to/python))
	@echo "Setting up .venv"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check -r requirements/dev.txt --editable .
	@touch $@

clean: ## Remove the clusters, images, downloads and folders that the other targets made
	e2e/lab/lab clean
	if test -e .work/docker-used && docker info >/dev/null 2>&1; then $(BIN)/python -m testbed.clean; fi
	rm -rf .venv .work dist .hypothesis .*_cache "$${XDG_CACHE_HOME:-$$HOME/.cache}/lastgood"
	find . -name __pycache__ -prune -exec rm -rf {} +
