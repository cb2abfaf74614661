# Every target first builds the environment in .venv/, if it is missing or out of date.
BIN := .venv/bin
READY := .venv/.ready
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
PYTHON ?= python3
NOTEBOOKS ?= $(wildcard notebooks/*.ipynb)

export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1

.PHONY: reports publish lab test lint unit nbval test-slow notebooks

reports: $(READY)
	$(BIN)/srllib run params/quick.yaml --out out/quick

publish: $(READY)
	$(BIN)/srllib run params/paper.yaml --out reports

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
	$(BIN)/pytest -q

nbval: $(READY)
	$(BIN)/pytest -q --nbval --nbval-current-env notebooks

test-slow: $(READY)
	$(BIN)/pytest -m slow

# Refresh the outputs that nbval compares with.
notebooks: $(READY)
	$(BIN)/python tests/refresh_notebooks.py $(NOTEBOOKS)

$(READY): environment.yml pyproject.toml
	rm -rf .venv
ifneq ($(CONDA),)
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true $(CONDA) env create --prefix "$(CURDIR)/.venv" --file environment.yml
	$(BIN)/python -m pip install --no-deps --no-build-isolation --editable .
else
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
	$(BIN)/python -m spacy download en_core_web_sm
endif
	touch $@
