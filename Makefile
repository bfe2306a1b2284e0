PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
WORKERS ?= 3
GENERATED := shared/t3hex/v1
PAGE := services/t3hex_gateway/page
NODE_MODULES := tests/browser/node_modules
EXAMPLE := examples/node
SDK := clients/typescript
BY_HAND := $(PAGE) '!$(PAGE)/sdk/**' $(SDK)/src $(SDK)/*.js $(EXAMPLE)/*.js examples/site/*.js
PRETTIER := $(NODE_MODULES)/.bin/prettier --print-width 120 --log-level warn

.PHONY: help run up test tools programs zen test-cluster test-citus test-pooler chaos bench lint format proto check-proto sdk check-page public release constraints clean

help: ## List the tasks
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /|/' | awk -F'|' '{printf "  %-12s %s\n", $$1, $$2}'

run: $(VENV)/installed ## Set everything up and play the demo
	$(BIN)/t3hex demo

up: $(VENV)/installed ## Leave a server running
	$(BIN)/t3hex up

test: programs zen ## Set everything up and run the tests (ARGS go to pytest; WORKERS=0 for one process)
	-@$(MAKE) --silent $(NODE_MODULES) $(EXAMPLE)/generated
	$(BIN)/pytest -n $(WORKERS) --dist loadgroup --no-loadscope-reorder --max-worker-restart 0 $(ARGS)

tools: $(VENV)/installed-dev programs ## Install what the checks need

programs: ## Install the missing programs that some tests need (as root on Debian)
	-@tests/install.sh chromium-headless-shell,chromium firefox-esr,firefox curl jq ps:procps pgbouncer

zen: $(VENV)/installed-dev ## Compile Zen
	$(BIN)/t3hex compile

test-cluster: $(VENV)/installed-dev $(EXAMPLE)/generated ## Run the integration tests on a three-node Redis Cluster
	REDIS_CLUSTER=1 $(BIN)/pytest $(or $(ARGS),tests/integration)

test-citus: programs zen $(EXAMPLE)/generated ## Run the integration tests and a fault run on Citus and a Redis Cluster
	CITUS=1 $(BIN)/pytest -n $(WORKERS) --dist loadgroup --no-loadscope-reorder $(or $(ARGS),tests/citus tests/integration)
	$(if $(ARGS),,CITUS=1 $(BIN)/python -m tests.faults.chaos $(or $(SEED),1) --games 40 --entrants 8)

test-pooler: programs zen ## Run the tests of play through PgBouncer, in transaction mode
	PGBOUNCER=1 $(BIN)/pytest $(or $(ARGS),$(addprefix tests/integration/,play fair_play sites ledger))

chaos: $(VENV)/installed-dev ## Play 200 games and a Swiss through a schedule of faults (SEED=N; ARGS="--plant lost_move")
	$(BIN)/python -m tests.faults.chaos $(or $(SEED),1) $(ARGS)

bench: $(VENV)/installed-dev ## Measure against the speed targets (ARGS="moves idle" for some; ARGS=--help)
	$(BIN)/python -m tests.bench $(ARGS)

lint: $(VENV)/installed-dev check-proto check-page ## Run ruff, mypy, import-linter, buf, tsc and prettier
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	for release in tests/release/*/api.binpb; do $(BIN)/buf breaking --against $$release || exit 1; done
	$(BIN)/buf format --diff --exit-code

format: $(VENV)/installed-dev $(NODE_MODULES) ## Format the Python, the protos and the page
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .
	$(BIN)/buf format --write
	$(PRETTIER) --write $(BY_HAND)

compile-sdk = $(BIN)/buf build --output - | $(BIN)/python $(SDK)/build.py $(1) $(NODE_MODULES)/.bin/tsc

sdk: $(VENV)/installed-dev $(NODE_MODULES) ## Compile the TypeScript SDK into the page's folder
	$(call compile-sdk,$(PAGE)/sdk)

check-page: $(VENV)/installed-dev $(NODE_MODULES) ## Check the types and layout of the SDK and the page
	$(call compile-sdk,build/sdk)
	@diff -rq build/sdk $(PAGE)/sdk || { echo "The compiled SDK is stale: run 'make sdk'."; exit 1; }
	$(NODE_MODULES)/.bin/tsc --project tests/browser
	$(PRETTIER) --check $(BY_HAND)

generate = PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m grpc_tools.protoc -Iproto \
	--python_out=$(1) --grpc_python_out=$(1) --mypy_out=quiet:$(1) --mypy_grpc_out=quiet,only_async:$(1) \
	proto/t3hex/v1/*.proto

proto: $(VENV)/installed-dev ## Generate the API code from proto/
	rm -f $(GENERATED)/*_pb2*
	$(call generate,shared)

check-proto: $(VENV)/installed-dev ## Fail if the generated code is stale
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(call generate,$$fresh) && \
	diff -rq -x __pycache__ -x __init__.py "$$fresh/t3hex/v1" $(GENERATED) || \
	{ echo "The generated code is stale: run 'make proto'."; exit 1; }

public: $(VENV)/installed-dev ## Record the documented names, commands and settings, which later versions must keep
	$(BIN)/python -m tests.release.surface

release: public ## Record this version's protos and stored data, which every later one must accept
	$(BIN)/python -m tests.release.record

constraints: ## Pin the newest version of every dependency
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(PYTHON) -m venv "$$fresh" && \
	"$$fresh/bin/pip" install --quiet -e '.[dev]' && \
	{ echo "# Written by 'make constraints'."; "$$fresh/bin/pip" freeze --exclude-editable; } > constraints.txt

clean: ## Remove the virtual environment and the caches
	rm -rf $(EXAMPLE)/node_modules $(EXAMPLE)/generated
	rm -rf $(VENV) $(NODE_MODULES) build .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"t3hex needs Python 3.11 or later. Name one: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing t3hex into $(VENV) ..."
	$(BIN)/pip install --quiet -c constraints.txt -e .
	@$(BIN)/python -m compileall -q shared services
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing t3hex and its development tools into $(VENV) ..."
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	@$(BIN)/python -m compileall -q shared services
	@touch $@ $(VENV)/installed

$(NODE_MODULES) $(EXAMPLE)/node_modules: %/node_modules: %/package-lock.json
	@tests/install.sh npm
	cd $* && npm ci --no-audit --no-fund --loglevel=error
	@touch $@

$(EXAMPLE)/generated: $(EXAMPLE)/node_modules $(EXAMPLE)/buf.gen.yaml $(wildcard proto/t3hex/v1/*) | $(VENV)/installed-dev
	cd $(EXAMPLE) && PATH="$(abspath $(BIN)):$$PATH" npm run --silent generate
	@touch $@
