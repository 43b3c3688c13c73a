PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: install install-light train test test-newest test-lowest lint bench results visibility

install: $(INSTALLED)

$(INSTALLED): pyproject.toml setup.py $(wildcard requirements/*.txt)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

# For detect, study and serve. It has no torch, so it cannot train.
install-light:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements/light.txt
	$(BIN)/python -m pip install --quiet --no-deps .

train: install
	$(BIN)/allennlp train training_config/bilstm_ve.jsonnet

# Two processes with one thread each: more threads than cores would stall torch.
# The files go in the order of their names, since xdist would leave the slowest for last.
# Tests that need real corpora are skipped without them; TESTS="-m corpora" runs those alone.
test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(TESTS)

# These two need uv. NEWEST is the newest Python that every dependency supports.
NEWEST ?= 3.14
test-newest:
	scripts/test-install highest $(NEWEST)

test-lowest:
	scripts/test-install lowest-direct 3.11

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

lint: install node_modules
	npm run --silent lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: install
	$(BIN)/python benchmarks/detect.py

results: install
	$(BIN)/allennlp reproduce --update docs/results.md
	$(BIN)/allennlp reproduce --update docs/model-scores.md

# Rebuilds the shipped table from the files that docs/data.md lists.
visibility: install
	$(BIN)/allennlp build-visibility "$(METAPHOR_DATA)"/lexical/bvc/* \
		--output-file metaphor_allennlp/resources/visibility.tsv.gz
