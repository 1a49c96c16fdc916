PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/.installed

.PHONY: setup test lint demo bench stress fuzz schemas

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	$(BIN)/python -m compileall -q cite2site adapters
	touch $@

test: $(READY)
	$(BIN)/python -m pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: $(READY)
	@$(BIN)/python docs/demo.py .demo

bench: $(READY)
	$(BIN)/python -m benchmarks $(ONLY)

stress: $(READY)
	C2S_STRESS_RUNS=1000 $(BIN)/python -m pytest tests/faults

fuzz: $(READY)
	$(BIN)/python -m pip install --quiet atheris
	$(BIN)/python tests/fuzz/run.py all 20

schemas: $(READY)
	$(BIN)/python -m cite2site.schema schemas
