# Needs Python 3.11 to 3.13. Pass Snakemake's options in ARGS: make reproduce ARGS="--profile slurm"

# The first Python here for which every pinned package has a wheel, or else python3.
HAS_WHEELS := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(or $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c '$(HAS_WHEELS)' 2> /dev/null && echo $$p && break; done),python3)
ARGS ?=
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
NO_WHEELS := If pip failed to build a package: the pinned versions have wheels for Python 3.11 to 3.13, \
	on Linux with glibc 2.27 or later and on Apple silicon. Delete .venv, and name such a Python with PYTHON=
RUNTIME := .venv/runtime.installed
DEVELOPMENT := .venv/development.installed

.PHONY: help demo reproduce suite data ablations verify figures reference lint test test-slow test-models test-cluster bench graph

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F '|' '{printf "make %-13s %s\n", $$1, $$2}'

demo: $(RUNTIME) ## every stage on the bundled sample, with no download, into results/demo/
	$(BIN)/nerblend run --preset demo . -- $(ARGS)

reproduce: $(RUNTIME) ## the two papers' studies, into results/; the same as snakemake --cores all
	$(BIN)/nerblend run . -- $(ARGS)

suite: $(RUNTIME) ## the benchmark on the field's standard corpora, into results/
	$(BIN)/nerblend run --preset suite . -- $(ARGS)

data: $(RUNTIME) ## fetch every input ahead of a run
	$(BIN)/nerblend run . -- data $(ARGS)

ablations: $(RUNTIME) ## the real studies, with span and bootstrap taken apart
	$(BIN)/nerblend run . -- --config ablations=True $(ARGS)

verify: $(RUNTIME) ## compare every finished study with results/reference/
	$(BIN)/nerblend step verify results results/reference

figures: $(RUNTIME) ## redraw everything from results/reference/ alone, into results/redrawn/
	$(BIN)/nerblend figures results/reference -o results/redrawn

reference: $(RUNTIME) ## keep a finished run as results/reference/, and its costs as workflow/budgets.tsv
	$(BIN)/nerblend step keep-reference results results/reference
	$(BIN)/nerblend step measure results/benchmarks workflow/budgets.tsv

lint: $(DEVELOPMENT) ## style, types and layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$$PWD/$(BIN):$$PATH" snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(BIN)/snakemake --lint --dry-run

test: lint ## lint, and the tests, the demo among them; needs no data
	$(BIN)/nerblend step compile
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup

test-slow: $(DEVELOPMENT) ## killed runs, identical tables, installed packages
	$(BIN)/pytest -m slow

test-models: $(DEVELOPMENT) ## a plug-in, a program, spaCy and two models from the Hugging Face hub
	$(INSTALL) --editable '.[transformers]'
	$(BIN)/pytest -m models

test-cluster: $(DEVELOPMENT) ## the demo on a one-node SLURM; as root, on a disposable machine only
	@echo "This installs SLURM and starts it as root. It is for disposable Debian machines only."
	tests/workflow/with-slurm.sh $(BIN)/pytest -m cluster

bench: $(DEVELOPMENT) ## benchmarks beside the peers, into results/bench/
	$(BIN)/python -m tests.benchmarks

graph: $(RUNTIME) ## redraw docs/rules.svg; needs Graphviz
	grep -v ': null' config/suite.yaml > .venv/every-study.yaml
	$(BIN)/snakemake all --rulegraph --dry-run --configfile .venv/every-study.yaml --config ablations=True > .venv/rules.dot
	sed '/^Building/d; s/color = "[^"]*"/color = "#0072B2"/; s/penwidth=2/penwidth=1/' .venv/rules.dot | dot -Tsvg -o docs/rules.svg

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nerblend needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv .venv

$(RUNTIME): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv; this takes a minute or two, once."
	@$(INSTALL) --editable . || { echo "$(NO_WHEELS)"; exit 1; }
	@touch $@

$(DEVELOPMENT): $(RUNTIME)
	$(INSTALL) --editable '.[dev]'
	@touch $@
