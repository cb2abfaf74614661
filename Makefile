# A target first builds its environment, if that is missing or out of date: .venv-locked/ from
# the exact versions for `publish` and `papers`, and .venv/ for the others.
BIN := .venv/bin
LOCKED := .venv-locked/.ready
READY := .venv/.ready
CHARNIAK := .venv/.charniak
TRANSFER := .venv/.transfer
# Not CONDA, which some CI images set to a folder.
CONDA_TOOL ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
PYTHON ?= python3
EWT ?= ewt-train
NOTEBOOKS ?= $(wildcard notebooks/*.ipynb)

export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1
export CONDA_ALWAYS_YES := true
export MAMBA_ALWAYS_YES := true

.PHONY: reports publish papers lock lab test lint unit nbval test-slow notebooks charniak model events-model transfer-model

reports: $(READY)
	$(BIN)/srllib run params/quick.yaml --out out/quick

publish: $(LOCKED)
	.venv-locked/bin/srllib run params/paper.yaml --out reports

# The chapters on the two papers alone, at full size.
papers: $(LOCKED)
	.venv-locked/bin/srllib run params/paper.yaml --only papers --out out/papers

# Pin the versions that .venv/ has.
lock: $(CHARNIAK)
	$(BIN)/python scripts/write_lock.py environment.lock.yml

lab: $(READY)
	$(BIN)/jupyter lab notebooks/00_start_here.ipynb --notebook-dir=.

test: $(READY)
	$(MAKE) --jobs=2 nbval lint unit

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

unit: $(READY)
	$(BIN)/pytest -q --papers-only tests/srllib
	$(BIN)/pytest -q --ignore tests/srllib

nbval: $(READY)
	$(BIN)/pytest -q --nbval --nbval-current-env notebooks

test-slow: $(CHARNIAK) $(TRANSFER)
	$(BIN)/pytest -m slow

# Refresh the outputs that nbval compares with.
notebooks: $(READY)
	$(BIN)/python scripts/refresh_notebooks.py $(NOTEBOOKS)

# Train the shipped models again: the full tagger, the events' networks, and that of --transfer.
model: $(READY)
	$(BIN)/python -m scripts.train_tagger

events-model: $(READY)
	$(if $(JUDGEMENTS),,$(error Give the table of factuality judgements as JUDGEMENTS=PATH))
	$(BIN)/python -m scripts.train_events "$(JUDGEMENTS)" $(EWT)

transfer-model: $(TRANSFER)
	$(BIN)/python -m scripts.train_transfer $(EWT)

$(TRANSFER): $(READY)
	$(BIN)/python -m pip install --no-build-isolation --editable ".[transfer]"
	touch $@

# Charniak's parser is the one thing that needs a C++ compiler.
charniak: $(CHARNIAK)

$(CHARNIAK): $(READY)
	$(BIN)/python -m pip install bllipparser==2021.11.7
	touch $@

$(LOCKED): .venv-locked/.packages pyproject.toml
	.venv-locked/bin/python -m pip install --no-deps --no-build-isolation --editable .
	touch $@

.venv-locked/.packages: environment.lock.yml
	$(if $(CONDA_TOOL),,$(error The exact versions need micromamba, mamba or conda: see docs/install.md))
	rm -rf .venv-locked
	$(CONDA_TOOL) env create --prefix "$(CURDIR)/.venv-locked" --file environment.lock.yml
	touch $@

$(READY): environment.yml pyproject.toml
	rm -rf .venv
ifneq ($(CONDA_TOOL),)
	$(CONDA_TOOL) env create --prefix "$(CURDIR)/.venv" --file environment.yml
# NLTK's data is packaged for this platform alone. Elsewhere srllib downloads what it needs.
ifeq ($(shell uname -sm),Linux x86_64)
	$(CONDA_TOOL) install --prefix "$(CURDIR)/.venv" --override-channels --channel conda-forge nltk_data=2022.05.27
endif
	$(BIN)/python -m pip install --no-deps --no-build-isolation --editable .
else
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
	$(BIN)/python -m spacy download en_core_web_sm
endif
	touch $@
