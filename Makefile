PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint plugin

demo: $(VENV)/.pymol
	$(BIN)/python -m pymol -cqky examples/quickstart.pml
	@ls quickstart.png

test: $(VENV)/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

plugin:
	$(PYTHON) build_plugin.py dist/pymol_flex.zip
	@echo "Install dist/pymol_flex.zip with Plugin > Plugin Manager > Install New Plugin."

$(VENV)/.pymol: pyproject.toml setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e ".[pymol]"
	@$(BIN)/python -c "import pymol" || { echo "PyMOL needs OpenGL: apt install libgl1"; exit 1; }
	touch $@

$(VENV)/.dev: $(VENV)/.pymol
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@
