PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-oldest lint

demo: $(VENV)/.has-demo
	$(BIN)/fstpattern demo -o demo-run

test: $(VENV)/.has-demo $(VENV)/.has-documents $(VENV)/.has-dev
	$(BIN)/pytest -rfEs --numprocesses auto --maxprocesses 4 --dist worksteal

test-oldest: build/oldest.txt
	$(MAKE) test VENV=build/oldest PIP_OPTIONS="--constraint $<"

lint: $(VENV)/.has-demo $(VENV)/.has-documents $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each dependency at the lowest version that setup.cfg allows.
build/oldest.txt: setup.cfg
	mkdir -p build
	sed -nE 's/^ +([a-z0-9-]+)(\[.*\])?>=/\1==/p' $< | sort -u > $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]" $(PIP_OPTIONS)
	touch $@
