# The tasks of docs/development.md. Included by the Makefile in place of PGXS.

JOBS ?= $(shell nproc)
export JOBS

ifneq ($(filter test%,$(MAKECMDGOALS)),)
export WERROR ?= 1
endif

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: $(TASKS)

# Lets PGXS goals share a command line with tasks, as in `make clean test`.
OTHER_GOALS = $(filter-out $(TASKS),$(MAKECMDGOALS))
.PHONY: $(OTHER_GOALS)
$(OTHER_GOALS):
	scripts/provide build $(MAKE) $@

# The shell picks the interpreter, because scripts/provide may have had to unpack one.
PYTHON_MODULE = sh -c 'exec "$${PYTHON:-/usr/bin/python3}" -m "$$@"' python

demo:
	@scripts/provide build scripts/with-cluster psql --quiet --file examples/demo.sql

psql:
	@scripts/provide build scripts/with-cluster sh -c 'psql -qc "CREATE EXTENSION coa" && exec psql'

deb:
	@scripts/provide deb scripts/build-deb

dist:
	@mkdir -p build
	git archive --format zip --prefix coa-$(EXTVERSION)/ --output build/coa-$(EXTVERSION).zip HEAD

bench:
	@scripts/provide build scripts/with-cluster bench/run $(T)

bench-discovery:
	@scripts/provide build scripts/with-cluster bench/discovery/run $(T)

bench-questions:
	@scripts/provide test scripts/with-cluster sh -c 'exec "$${PYTHON:-/usr/bin/python3}" bench/questions/run.py $(T)'

bench-metrics:
	@scripts/provide test scripts/with-cluster sh -c 'exec "$${PYTHON:-/usr/bin/python3}" bench/metrics/run.py $(T)'

# The manual is only unpacked, because installing its package can upgrade the server.
MANUAL = build/manual/usr/share/doc/postgresql-doc-15/html
COA_MANUAL ?= $(MANUAL)
$(MANUAL):
	mkdir -p build/manual
	cd build/manual && apt-get download -qq postgresql-doc-15 && dpkg-deb --extract postgresql-doc-15_*.deb .

bench-documents: $(COA_MANUAL)
	@COA_MANUAL='$(COA_MANUAL)' scripts/provide test scripts/with-cluster sh -c \
	  'PYTHONPATH=test/models:test/server:$$PYTHONPATH exec "$${PYTHON:-/usr/bin/python3}" bench/documents/run.py $(T)'

bench-provenance:
	@scripts/provide test scripts/with-cluster sh -c 'exec "$${PYTHON:-/usr/bin/python3}" bench/provenance/run.py'

bench-actions:
	@PYTHONPATH=test/server COA_SETTINGS='fsync = on' scripts/provide test scripts/with-cluster \
	  sh -c 'exec "$${PYTHON:-/usr/bin/python3}" bench/actions/run.py'

bench-scale:
	@scripts/provide build scripts/with-cluster bench/scale $(T)

bench-suites:
	@scripts/provide java scripts/with-cluster bench/suites/run $(T)

test: test-unit test-regress test-pgtap test-server test-gateway test-playground

UNIT_PROGRAM = unit_tests$(if $(ROOM),_$(ROOM))
test-unit:
	scripts/provide test cmake -S . -B build/core --log-level=WARNING -DCOA_TESTS=ON -DCOA_WERROR=$(WERROR)
	MAKEFLAGS=-s scripts/provide test cmake --build build/core --parallel $(JOBS) --target $(UNIT_PROGRAM)
	scripts/provide test build/core/$(UNIT_PROGRAM) --gtest_brief=1 $(if $(T),--gtest_filter='*$(T)*')

test-regress:
	@rm -f build/regress/regression.diffs
	scripts/provide test scripts/with-cluster make -s installcheck T='$(T)' || { cat build/regress/regression.diffs; false; }

PGTAP_FILES = $(if $(T),$(T:%=test/pgtap/%.sql),test/pgtap/*.sql)
test-pgtap:
	scripts/provide test scripts/with-cluster sh -c \
	  'psql -qc "CREATE EXTENSION coa; CREATE EXTENSION pgtap" && pg_prove --failures $(PGTAP_FILES)'

test-server:
	scripts/provide test scripts/with-cluster $(PYTHON_MODULE) pytest $(if $(T),-k '$(T)')

fuzz:
	scripts/provide fuzz scripts/fuzz $(T)

test-sanitizers:
	scripts/provide test scripts/sanitized $(or $(SUITES),test-unit test-regress test-pgtap test-server) T='$(T)'

test-limits: $(if $(T),,test-gateway-limits)
test-soak test-limits: test-%:
	scripts/provide test scripts/with-cluster $(PYTHON_MODULE) pytest -s test/$* $(if $(T),-k '$(T)')

test-gateway-limits: gateway
	scripts/provide test scripts/with-cluster gateway/test/run long/limits

test-commands:
	scripts/provide commands $(PYTHON_MODULE) pytest -v test/commands $(if $(T),-k '$(T)')

# FROM is a commit, and NEW_PG_CONFIG a server into which coa may be installed.
test-update test-pg-upgrade:
	PYTHONPATH=test/server scripts/provide test scripts/with-cluster $(PYTHON_MODULE) pytest test/upgrade/$(subst -,_,$@).py

# Each of these three may be given instead, to use a server or models that are already there.
MODELS = build/models
LLAMA_SERVER ?= $(MODELS)/llama/bin/llama-server
COA_CHAT_GGUF ?= $(MODELS)/HuggingFaceTB/SmolLM2-135M-Instruct.gguf
COA_EMBEDDING_GGUF ?= $(MODELS)/sentence-transformers/all-MiniLM-L6-v2.gguf
export LLAMA_SERVER COA_CHAT_GGUF COA_EMBEDDING_GGUF

$(MODELS)/llama/bin/llama-server:
	@command -v micromamba >/dev/null || { echo 'Install micromamba, or set LLAMA_SERVER to the path of llama-server.'; false; }
	micromamba create --yes --quiet --prefix '$(CURDIR)/$(MODELS)/llama' --channel conda-forge 'llama.cpp=*=cpu*'

$(MODELS)/python:
	scripts/provide models $(PYTHON_MODULE) pip install --quiet --root-user-action ignore --target $@ gguf==0.19.0 huggingface_hub

$(MODELS)/%.gguf: | $(MODELS)/python
	@mkdir -p $(@D)
	PYTHONPATH=$(MODELS)/python:test/models scripts/provide models $(PYTHON_MODULE) to_gguf $* $@.part
	@mv $@.part $@

test-models: $(LLAMA_SERVER) $(COA_CHAT_GGUF) $(COA_EMBEDDING_GGUF)
	PYTHONPATH=test/server scripts/provide models scripts/with-cluster $(PYTHON_MODULE) pytest test/models $(if $(T),-k '$(T)')

METRICFLOW_VERSION = 0.214.0
METRICFLOW = build/metricflow-$(METRICFLOW_VERSION)
WITH_METRICFLOW = scripts/provide test scripts/with-cluster sh -c \
  'PYTHONPATH=$(METRICFLOW):test/metricflow:test/server:$$PYTHONPATH exec "$${PYTHON:-/usr/bin/python3}" "$$@"' python

$(METRICFLOW):
	scripts/provide test $(PYTHON_MODULE) pip install --quiet --root-user-action ignore --target $@ metricflow==$(METRICFLOW_VERSION)

test-metricflow: $(METRICFLOW)
	@$(WITH_METRICFLOW) test/metricflow/compare.py $(T)

bench-compile: $(METRICFLOW)
	@$(WITH_METRICFLOW) bench/compile/run.py $(T)

NPM = scripts/provide node npm --silent
# npm writes this file last. The lock keeps `make lint` and `make test` from installing at the same time.
%/node_modules/.package-lock.json: %/package-lock.json
	flock $< sh -c 'test $@ -nt $< || scripts/provide node npm --prefix $* ci --ignore-scripts --loglevel error'

GATEWAY_MODULES = gateway/node_modules/.package-lock.json
GATEWAY_SERVER = gateway/dist/server/main.js
$(GATEWAY_SERVER): $(GATEWAY_MODULES) gateway/tsconfig.json $(shell find gateway/src)
	rm -rf $(@D)
	$(NPM) --prefix gateway run build

PAGE_MODULES = $(patsubst %/package.json,%/node_modules/.package-lock.json,$(wildcard gateway/playground/package.json))
GATEWAY_PAGE = $(if $(PAGE_MODULES),gateway/dist/playground/index.html)
gateway/dist/playground/index.html: $(PAGE_MODULES) $(shell find gateway -name node_modules -prune -o -path 'gateway/playground/*' -print)
	$(NPM) --prefix gateway/playground run build

gateway: $(GATEWAY_SERVER) $(GATEWAY_PAGE)

playground: gateway
	@scripts/provide build scripts/provide node scripts/with-cluster scripts/playground $(if $(PORT),--port $(PORT))

test-gateway: gateway
	scripts/provide test scripts/with-cluster gateway/test/run $(T)

test-playground: gateway
	scripts/provide browser scripts/with-cluster npm --silent --prefix gateway/playground test -- $(if $(T),--grep '$(T)')

bench-gateway: $(GATEWAY_SERVER)
	@scripts/provide build scripts/provide node scripts/with-cluster bench/gateway/run

lint-gateway: $(GATEWAY_MODULES) $(PAGE_MODULES)
	$(NPM) --prefix gateway run lint
	$(if $(PAGE_MODULES),$(NPM) --prefix gateway/playground run lint)

lint: lint-format lint-includes lint-shell lint-python lint-gateway lint-tidy

CXX_FILES = $(shell find src test -name '*.cpp' -o -name '*.h') scripts/before-asan.c
JAVA_FILES = $(shell find bench test -name '*.java')
SHELL_FILES = $(shell grep -rlE '^#!.*sh$$' .ci scripts bench gateway/test)
RUFF_VERSION = 0.17.8
RUFF_HOME = build/ruff-$(RUFF_VERSION)
RUFF = $(RUFF_HOME)/bin/ruff

$(RUFF):
	scripts/provide lint $(PYTHON_MODULE) pip install --quiet --root-user-action ignore --target $(RUFF_HOME) ruff==$(RUFF_VERSION)

lint-format:
	@echo clang-format
	@scripts/provide lint clang-format-14 --dry-run --Werror $(CXX_FILES) $(JAVA_FILES)

lint-includes:
	scripts/check-includes

lint-shell:
	scripts/provide lint shellcheck $(SHELL_FILES)

lint-python: $(RUFF)
	$(RUFF) check
	$(RUFF) format --check

lint-tidy:
	scripts/provide lint scripts/tidy $(ROOM)

format: $(RUFF) $(GATEWAY_MODULES)
	$(NPM) --prefix gateway run format
	@scripts/provide lint clang-format-14 -i $(CXX_FILES) $(JAVA_FILES)
	$(RUFF) format
