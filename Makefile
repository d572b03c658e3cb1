# make, make install and make installcheck are PGXS's. The tasks below are described in docs/development.md.
TASKS = demo psql deb dist test-update test-pg-upgrade \
        bench bench-actions bench-compile bench-discovery bench-documents bench-metrics bench-provenance \
        bench-questions bench-scale bench-suites \
        test test-unit test-regress test-pgtap test-server test-metricflow test-models \
        gateway playground test-gateway test-playground bench-gateway lint-gateway \
        fuzz test-sanitizers test-soak test-limits test-gateway-limits test-commands \
        lint lint-format lint-tidy lint-includes lint-python lint-shell format

EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" control/coa.control)

# A task may have to install PostgreSQL first, so it cannot include PGXS. It calls make again for the build.
ifneq ($(filter $(TASKS),$(MAKECMDGOALS)),)
include scripts/tasks.mk
else

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PostgreSQL's server development files were not found: run "scripts/provide build make", or set PG_CONFIG)
endif

SCRIPT = build/coa--$(EXTVERSION).sql
CORE = build/core/libcoa_core.a
EXTRACTOR = build/core/coa_extract
SOURCES := $(sort $(shell find src))

MODULE_big = coa
MODULEDIR = extension
OBJS = $(patsubst src/%/,build/%.o,$(sort $(dir $(filter src/pg/%.cpp,$(SOURCES)))))
DATA = control/coa.control $(wildcard control/coa--*--*.sql)
DATA_built = $(SCRIPT)
REGRESS = $(or $(T),$(sort $(basename $(notdir $(wildcard sql/*.sql)))))
REGRESS_OPTS = --load-extension=coa --encoding=UTF8 --no-locale --outputdir=build/regress
EXTRA_CLEAN = build/core build/pg build/regress build/lint
SHLIB_LINK = $(CORE) @build/core/link-flags -Wl,--exclude-libs,ALL -Wl,-Bsymbolic-functions

# The JIT has nothing to gain from inlining a compiler.
override with_llvm = no
# One compiler builds both halves, whichever one the server was built with.
override CXX := $(CXX)
include $(PGXS)
override COMPILER = $(CXX)

CCACHE := $(if $(shell command -v ccache),CCACHE_BASEDIR='$(CURDIR)' CCACHE_NOHASHDIR=1 ccache)
COA_CXXFLAGS = -std=c++20 -g1 -Wextra -Wno-missing-field-initializers -fvisibility-inlines-hidden \
               $(if $(filter 1,$(WERROR)),-Werror) -Isrc -isystem $(includedir_server) -idirafter build/pg/include

# Changes only when PG_CONFIG names another server, for which the objects must be compiled again.
SERVER_STAMP = build/pg/server
.PHONY: always
$(SERVER_STAMP): always
	@mkdir -p $(@D)
	@grep -qsxF '$(includedir_server)' $@ || echo '$(includedir_server)' >$@

# conda-forge's server headers were configured for a C library that still had this one.
XLOCALE = build/pg/include/xlocale.h
$(XLOCALE):
	@mkdir -p $(@D)
	@echo '#include <locale.h>' >$@

# As in the core, the files of a directory are compiled together. The list is rewritten only when it changes.
$(OBJS:.o=.cpp): build/pg/%.cpp: always
	@mkdir -p $(@D)
	@printf '#include "%s"\n' $(patsubst src/%,%,$(filter src/pg/$*/%.cpp,$(SOURCES))) >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

# A server built with a newer GCC passes on -fexcess-precision, which GCC 12 refuses for C++.
$(OBJS): %.o: %.cpp $(SERVER_STAMP) | $(XLOCALE)
	$(CCACHE) $(CXX) $(filter-out -g -fexcess-precision=%,$(CXXFLAGS)) $(COA_CXXFLAGS) $(CPPFLAGS) -MMD -MP -c $< -o $@

-include $(OBJS:.o=.d)

# Directories are prerequisites too, so that removing a file counts as a change.
$(shlib): $(CORE) $(EXTRACTOR) $(filter-out %.cpp %.h,$(SOURCES))

$(CORE) $(EXTRACTOR) &: CMakeLists.txt $(filter-out src/pg/%,$(SOURCES))
	CXX='$(CXX)' cmake -S . -B build/core --log-level=WARNING $(if $(WERROR),-DCOA_WERROR=$(WERROR))
	+cmake --build build/core --target coa_core coa_extract -- --no-print-directory
	@touch $(CORE) $(EXTRACTOR)

# The library looks for the program that reads documents beside itself.
.PHONY: install-extractor uninstall-extractor
install: install-extractor
uninstall: uninstall-extractor
install-extractor: $(EXTRACTOR) installdirs
	$(INSTALL_PROGRAM) $(EXTRACTOR) '$(DESTDIR)$(pkglibdir)/coa_extract'
uninstall-extractor:
	rm -f '$(DESTDIR)$(pkglibdir)/coa_extract'

$(SCRIPT): $(wildcard control/parts) $(sort $(wildcard control/parts/*.sql))
	@mkdir -p $(@D)
	awk 'FNR == 1 && NR > 1 { print "" } { print }' $(filter %.sql,$^) </dev/null >$@

endif
