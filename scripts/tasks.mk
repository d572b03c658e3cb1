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
	$(MAKE) $@

psql:
	@scripts/with-cluster sh -c 'psql -qc "CREATE EXTENSION coa" && exec psql'

test: test-unit test-regress test-pgtap test-server

UNIT_PROGRAM = unit_tests$(if $(ROOM),_$(ROOM))
test-unit:
	cmake -S . -B build/core --log-level=WARNING -DCOA_TESTS=ON -DCOA_WERROR=$(WERROR)
	MAKEFLAGS=-s cmake --build build/core --parallel $(JOBS) --target $(UNIT_PROGRAM)
	build/core/$(UNIT_PROGRAM) --gtest_brief=1 $(if $(T),--gtest_filter='*$(T)*')

test-regress:
	scripts/with-cluster make -s installcheck T='$(T)' || { cat build/regress/regression.diffs; false; }

PGTAP_FILES = $(if $(T),$(T:%=test/pgtap/%.sql),$(sort $(wildcard test/pgtap/*.sql)))
test-pgtap:
	$(if $(PGTAP_FILES),scripts/with-cluster sh -c 'psql -qc "CREATE EXTENSION coa; CREATE EXTENSION pgtap" && pg_prove --failures $(PGTAP_FILES)')

test-server:
	scripts/with-cluster /usr/bin/python3 -m pytest $(if $(T),-k '$(T)')
