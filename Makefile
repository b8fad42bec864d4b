PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint setup weights lock

demo: $(READY)
	@$(BIN)/itogi minutes examples/bakery-2026-03-10.txt

# Each of pytest's processes has a core, so numerical libraries would only fight for the others.
test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

setup: $(READY)

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit("Itogi needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@echo "Installing into .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --constraint requirements-dev.txt --editable '.[dev]' >&2
	@touch $@

# Training has an environment of its own, so that torch never enters the product's.
weights:
	@test -n "$(AMI)" || { echo "Say where the AMI training meetings are: make weights AMI=FOLDER" >&2; exit 2; }
	$(PYTHON) -m venv .cache/train
	.cache/train/bin/pip install --quiet --constraint requirements-dev.txt --editable '.[train]'
	.cache/train/bin/python -m training "$(AMI)"

lock:
	$(PYTHON) -m venv --clear .cache/lock
	.cache/lock/bin/pip install --quiet --editable '.[dev]'
	.cache/lock/bin/pip freeze --exclude-editable > requirements-dev.txt
