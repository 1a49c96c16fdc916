PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/.installed
DEMO_READY := .venv/.installed-for-demo

.PHONY: setup test test-lowest lint demo bench stress fuzz schemas

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	$(BIN)/python -m compileall -q cite2site adapters
	touch $@ $(DEMO_READY)

$(DEMO_READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[site]"
	touch $@

test: $(READY)
	$(BIN)/python -m pytest -n auto

# The tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest:
	$(PYTHON) -m venv .venv/lowest
	sed -nE 's/.*"([a-z][a-z0-9-]*)(\[.*\])?[>~]=([0-9.]+).*/\1==\3/p' pyproject.toml > .venv/lowest/versions.txt
	.venv/lowest/bin/python -m pip install --quiet --constraint .venv/lowest/versions.txt --editable ".[all,dev]"
	.venv/lowest/bin/python -m pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: $(DEMO_READY)
	@$(BIN)/python docs/demo.py .demo

bench: $(READY)
	$(BIN)/python -m benchmarks $(ONLY)

stress: $(READY)
	C2S_STRESS_RUNS=1000 $(BIN)/python -m pytest tests/faults

fuzz: $(READY)
	$(BIN)/python -m pip install --quiet atheris
	$(BIN)/python tests/fuzz/run.py all 60

schemas: $(READY)
	$(BIN)/python -m cite2site.schema schemas
