BIN := .venv/bin
# uv lives apart from .venv, because it is what finds or fetches the Python that .python-version names.
UV := build/uv/bin/uv
DEMO := build/us-economy

.PHONY: setup demo test lint peers bench pins

setup: .venv/ready

$(UV):
	python3 -m venv build/uv
	build/uv/bin/pip install --quiet uv

.venv/ready: pyproject.toml constraints.txt .python-version | $(UV)
	$(UV) venv --quiet --seed --clear .venv
	$(UV) pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt --editable ".[dev]"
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

peers: setup
	$(UV) pip install --quiet --python .venv --override constraints.txt --group peers
	$(UV) pip install --quiet --python .venv --no-deps truthdiscovery  # it needs only bidict, and asks for cairo
	$(UV) venv --quiet --clear --no-project --python 3.13 build/regot
	$(UV) pip install --quiet --python build/regot regot psutil

bench: peers
	$(BIN)/python -m benchmarks

pins: $(UV)
	$(UV) pip compile --quiet pyproject.toml --extra dev --universal --upgrade --no-header --no-annotate -o constraints.txt
