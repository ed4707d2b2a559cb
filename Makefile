PYTHON ?= python3
VENV = .venv
BIN = $(VENV)/bin
export DO_NOT_TRACK = 1

.PHONY: run test lint lock bench clean

run: $(VENV)/.installed ## Build the demo on DuckDB, and tell what it found
	$(BIN)/dbt build --quiet
	@$(BIN)/python -m driftgauge.demo.story
	@echo
	@$(BIN)/driftgauge report

test: $(VENV)/.installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/sqlfmt --check models macros tests
	$(BIN)/mypy

# ARGS names the parts to run; see docs/speed.md.
bench: $(VENV)/.installed .venv-nannyml/.installed .venv-evidently/.installed
	$(BIN)/python bench/run.py $(ARGS)

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --no-annotate --no-header --python-version 3.11 \
		pyproject.toml --group dev --output-file requirements.lock

clean:
	rm -rf target logs demo.duckdb demo.duckdb.wal report.html

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv

$(VENV)/.installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@

# The peers pin other versions of pandas and numpy, so each has an environment of its own.
.venv-%/.installed: bench/peers/%.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(@D)/bin/python --requirement $<
	touch $@

-include spark.mk
