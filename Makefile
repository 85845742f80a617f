PYTHON ?= python$(shell cat .python-version)
CORPORA ?= corpora
BENCHMARK ?= all
DOCUMENTED_MODULES := subtopic $(addprefix subtopic.,batch corpus evaluation integrations readers writers)
EXTRAS := audio,dask,haystack,langchain,llamaindex,llm,parquet,plot,tokenizers
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock

.PHONY: demo test lint docs benchmark model lock
.PRECIOUS: .venv/%.group

demo: .venv/installed
	$(BIN)/subtopic split examples/garden-club.vtt

test: .venv/test.group
	$(BIN)/pytest

lint: .venv/lint.group .venv/test.group
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: .venv/docs.group
	$(BIN)/pdoc --docformat google --output-directory build/reference $(DOCUMENTED_MODULES)

benchmark: .venv/peers.group
	$(BIN)/python -m benchmarks $(BENCHMARK) $(CORPORA)

model: .venv/training.group
	$(BIN)/python -m training $(CORPORA) $(STAGES)

lock: .venv/installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --upgrade --quiet \
		--group test --group lint --group docs --group training --group peers \
		--no-header --no-annotate --output-file requirements.lock

# pip reads dependency groups from version 25.1.
.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --editable .
	touch $@

.venv/%.group: .venv/installed
	$(INSTALL) --group $* --editable ".[$(EXTRAS)]"
	touch $@
