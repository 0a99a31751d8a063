# Each target works alone on a fresh machine. It needs Python 3.11 or later; `test` and `lint` also need Node.js 20.
PYTHON ?= python3
BIN := .venv/bin
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120
NODE_BIN := tests/node_modules/.bin
# The tests start the command hundreds of times, and each would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: replay test test-fast lint protocol browsers xdotool benchmark

replay: browsers
	$(BIN)/ghostplay replay

test: lint browsers xdotool
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-fast: .venv/.installed tests/node_modules/.installed
	$(BIN)/pytest --numprocesses 2 -m "not browser"

lint: .venv/.installed tests/node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(NODE_BIN)/biome ci --config-path .biome.json --error-on-warnings
	$(NODE_BIN)/tsc -p .tsconfig.json

# Writes the page's types anew, after a change in `protocol/`.
protocol: .venv/.installed
	$(BIN)/python -m ghostplay.protocol.typescript

benchmark: browsers tests/node_modules/.installed
	set -e; for name in against_recipe commits compat source_lines profiling repairs long_play recording_cost many_recordings interfaces report_size hunting; do \
		$(BIN)/python benchmarks/$$name.py; done

browsers: .venv/.installed
	$(BIN)/ghostplay install

# Tests play in a real window with it.
xdotool:
	command -v xdotool || ! command -v apt-get || { $(APT) update; $(APT) install --yes --no-install-recommends xdotool; }

.venv/.installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.lock
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .
	touch $@

tests/node_modules/.installed: tests/package-lock.json
	npm ci --prefix tests --no-audit --no-fund
	touch $@
