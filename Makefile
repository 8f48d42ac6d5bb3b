# Each target sets up what it needs in .venv. It takes only Python 3.11 or newer, make and a GL driver.

PYTHON ?= $(shell for name in python3 python3.11 python3.12 python3.13 python3.14 python; do \
	$$name -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
LEVEL ?= showroom

BIN := .venv/bin
PICTURE := $(basename $(notdir $(LEVEL))).png
SOURCE := assets components core game levels shaders systems

# A strict editable install links each file under build/, where type checkers and editors can see the package.
# So it is made again whenever the list of files changes.
FILES := $(firstword $(shell find $(SOURCE) -type f ! -name '*.pyc' ! -name '.*' | sort | cksum))
READY := build/ready-$(FILES)

.PHONY: play test test-windows lint format docs gallery clean

play: $(READY)-play
	@if $(BIN)/python -c 'from tain.systems.render.gl.context import HAS_DISPLAY as found; exit(not found)' 2>/dev/null; then \
		$(BIN)/tain play "$(LEVEL)"; \
	else \
		echo "There is no display, so $(LEVEL) is rendered to $(PICTURE) instead."; \
		$(BIN)/tain render "$(LEVEL)" -o "$(PICTURE)"; \
	fi

test: $(READY)-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The same tests on Windows Python, under Wine. TESTS may name some of them, or give pytest options.
test-windows: $(BIN)/pip
	PYTHON=$(BIN)/python tests/windows/wine -m pytest -rfEs $(TESTS)

lint: $(READY)-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p tain
	$(BIN)/lint-imports

format: $(READY)-lint
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

docs: $(READY)-docs
	$(BIN)/mkdocs build --strict

gallery: $(READY)-play
	$(BIN)/python docs/gallery.py

clean:
	rm -rf .venv build dist site *.egg-info

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "tain needs Python 3.11 or newer, with venv (on Debian: apt install python3-venv)."; exit 1; }
	$(PYTHON) -m venv .venv

$(READY)-play: EXTRAS := [inspector]
$(READY)-test: EXTRAS := [test]
$(READY)-lint: EXTRAS := [lint,test]
$(READY)-docs: EXTRAS := [docs]
$(READY)-%: pyproject.toml $(BIN)/pip
	@echo "Installing tain$(EXTRAS) in .venv"
	@$(BIN)/pip install --quiet --disable-pip-version-check --config-settings editable_mode=strict --editable ".$(EXTRAS)"
	@rm -f build/ready-*-$* && touch $@
