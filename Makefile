PYTHON ?= python3
BIN := .venv/bin
DEMO := build/us-economy

.PHONY: setup demo test lint bench pins

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: setup
	test -f $(DEMO)/whyfore.toml || $(BIN)/whyfore new $(DEMO) --example us-economy
	$(BIN)/whyfore run $(DEMO)

test: setup
	$(BIN)/pytest -n auto --dist loadfile -q

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/uv pip install --quiet --python .venv --constraint constraints.txt --editable ".[bench]"
	$(BIN)/uv pip install --quiet --python .venv --no-deps truthdiscovery
	$(BIN)/python -m benchmarks

pins: setup
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate -o constraints.txt
