# Everything is installed into .venv, from the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo talk test bench

demo: .venv/installed
	$(BIN)/s2s demo

talk: .venv/installed
	$(BIN)/s2s talk

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

# DATA is the public data described in docs/training.md.
bench: .venv/installed-bench
	$(if $(DATA),,$(error Say where the public data is: make bench DATA=FOLDER))
	$(BIN)/python benchmarks/speed.py $(DATA)
	$(BIN)/python benchmarks/translation.py $(DATA)
	$(BIN)/python benchmarks/detectors.py $(DATA)
	$(BIN)/python benchmarks/review.py $(DATA)
	$(BIN)/python benchmarks/learning.py $(DATA)
	$(BIN)/python benchmarks/bad_day.py $(DATA)
	$(BIN)/python benchmarks/records.py

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "s2s needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) ".[$*]"
	@touch $@ .venv/installed
