# Each target makes the virtual environment and installs what it needs.
WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
SCRIPTS := $(if $(WINDOWS),Scripts,bin)
VENV ?= .venv
NOTEBOOKS ?= $(wildcard notebooks/*.ipynb notebooks/extras/*.ipynb notebooks/solutions/*.ipynb)
BIN := $(abspath $(VENV))/$(SCRIPTS)
COURSE := $(VENV)/.course
DEV := $(VENV)/.dev
PYTEST := "$(BIN)/pytest" --nbval notebooks tests -n auto

.PHONY: lab test check browser data export refresh lint book tables bench

lab: $(COURSE)
	"$(BIN)/jupyter" lab --ServerApp.root_dir=. \
		--LabApp.default_url=/lab/tree/notebooks/01_label_distributions.ipynb

test: $(DEV)
	$(PYTEST)

check: $(DEV)
	$(PYTEST) -m "not slow and not browser"

browser: book
	"$(BIN)/pytest" tests/browser -m browser

data: $(COURSE)
	"$(BIN)/python" -m ldl_lit.datasets

export: $(DEV)
	"$(BIN)/python" scripts/export.py

refresh: $(DEV)
	"$(BIN)/python" scripts/refresh.py $(NOTEBOOKS)

lint: $(DEV)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" ldl_lit
	"$(BIN)/python" -m scripts.check_notebooks

# Sphinx keeps the pages of deleted sources, which would publish withheld solutions.
book: $(DEV)
	rm -rf build/book build/doctrees
	"$(BIN)/sphinx-build" -q -W -c docs -d build/doctrees . build/book
	@echo "Open build/book/index.html"

tables: $(COURSE)
	LDL_LIT_REPEATS=10 LDL_LIT_SPLITS=10 LDL_LIT_TABLES="$(abspath build/tables)" \
	"$(BIN)/jupyter" nbconvert --to notebook --execute --output-dir build/tables \
		notebooks/14_yeast_tables.ipynb notebooks/extras/faces_and_movies.ipynb \
		notebooks/extras/leaderboard.ipynb

PEERS ?= build/peers
bench: $(COURSE) $(PEERS)/.installed
	"$(BIN)/python" -m benchmarks --peers "$(PEERS)/$(SCRIPTS)/python" $(PARTS)

$(COURSE): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11" * (sys.version_info < (3, 11)) or 0)'
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/pip" install -q -r requirements.txt -e .
	touch $@

$(DEV): $(COURSE) requirements-dev.txt
	"$(BIN)/pip" install -q -r requirements-dev.txt
	touch $@

$(PEERS)/.installed: benchmarks/peers.txt
	$(PYTHON) -m venv "$(PEERS)"
	"$(PEERS)/$(SCRIPTS)/pip" install -q torch==2.13.0
	"$(PEERS)/$(SCRIPTS)/pip" install -q -r benchmarks/peers.txt
	touch $@
