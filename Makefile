# Needs Python 3.11 or later, Rust and a C++ compiler. Everything else is installed into .venv and .tools.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# One of Cargo's profiles for all, so that the dependencies are compiled once.
export CORE_PROFILE ?= release
CRATE := --manifest-path retrieval_core/Cargo.toml --profile $(CORE_PROFILE) --locked
CORE_SOURCES := $(shell find retrieval_core/src -type f) retrieval_core/Cargo.toml retrieval_core/Cargo.lock
# Cargo cannot reach make's job server, and would warn of it.
unexport MAKEFLAGS

.PHONY: install demo core-tests test test-slow lint lint-sources lint-core protos pins wheel-check client-check

install: .venv/.installed-$(CORE_PROFILE)

.venv/.requirements: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Everwhen needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
ifdef CI
# uv is far quicker, but ignores the index that a developer may have set for pip.
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.txt
else
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt
endif
	touch $@

.venv/.installed-$(CORE_PROFILE): .venv/.requirements pyproject.toml clients/python/pyproject.toml $(CORE_SOURCES)
	@command -v cargo >/dev/null || { echo "Building Everwhen needs Rust 1.88 or later: https://rustup.rs" >&2; exit 1; }
	@rm -f .venv/.installed-*
	@echo "Compiling the retrieval core. The first time takes a few minutes."
	PATH="$(BIN):$$PATH" $(BIN)/pip install --quiet --disable-pip-version-check --no-build-isolation --no-deps \
		--config-settings maturin.build-args="--profile $(CORE_PROFILE)" --editable .
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable clients/python
	$(BIN)/python -m compileall -q services/everwhen workflows clients/python/src
	touch $@

demo: install
	@$(BIN)/everwhen demo

core-tests:
	cargo test $(CRATE) --quiet

test: install core-tests
	$(BIN)/pytest -m "not slow" --numprocesses 3 --dist loadfile --no-loadscope-reorder

test-slow: install
	$(BIN)/pytest -m slow

lint: lint-sources lint-core

# These need no build.
lint-sources: .venv/.requirements
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=services:clients/python/src $(BIN)/lint-imports --no-cache
	$$(scripts/find_tool.sh buf buf) lint
	for image in tests/released/*/api.binpb; do $$(scripts/find_tool.sh buf buf) breaking --against $$image || exit; done
	$$(scripts/find_tool.sh actionlint actionlint)
	scripts/generate_protos.sh --check

lint-core: install
	$(BIN)/python -m mypy.stubtest everwhen._core
	cargo fmt --manifest-path retrieval_core/Cargo.toml --check
	PYO3_PYTHON=$(BIN)/python cargo clippy $(CRATE) --quiet --all-targets --features python -- -D warnings

protos: .venv/.requirements
	scripts/generate_protos.sh

# Pins the versions that development and CI use. Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras --group dev pyproject.toml --output-file requirements.txt

wheel-check: install
	scripts/check_wheel.sh

client-check: install
	scripts/check_client.sh
