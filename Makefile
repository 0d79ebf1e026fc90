# The commands of the project. Each installs what it needs, and says so. docs/building.md tells more.
#
#   make demo     build, and run the C host and the Python simulation
#   make test     run every test suite
#   make lint     check formatting, static analysis, types, compiler warnings and the floor rule
#   make check    run the slower gates: the tests under ASan with UBSan, and under TSan
#   make packages build the packages and the builds for other platforms, and try each
#   make fuzz     run each fuzz target for FUZZ_SECONDS; FUZZ_TARGETS chooses some
#   make coverage measure the line coverage of src and capi by the C tests
#   make bench    run the benchmark beside its peers; QUICK=1 makes a short run
#   make bench-native ROWS="frame get"    run chosen rows of the C benchmark
#   make bench-page    run the benchmark, and write its tables and chart into docs/performance.md
#   make wrappers rewrite the plugins' generated wrappers, after a change to their descriptors
#   make format   rewrite the sources in the project's format
#   make setup    install at once what all the other commands need
#
# bindings/<language>/<language>.mk and packaging/*.mk are included at the end of this file, and plug in like this:
#
#   test: test-ruby                        add a step to one of the commands
#   test-ruby: setup-ruby library          `library` builds $(LIBRARY); `tree-release` builds all of $(RELEASE)
#   	ruby tests/ruby/all.rb
#   .PHONY: test-ruby
#
#   APT_ruby += ruby:ruby ruby-dev         setup-<group> installs the group's three lists, for any group name.
#   PIP_ruby += $(PIP_SWIG)                After a colon stands a command or header whose presence makes the Debian
#   CONDA_ruby += ruby=3.3                 package needless. Programs from PyPI land in $(BIN), and those from
#                                          conda-forge under $(CONDA)/<group>.
#   CMAKE_release += -DWB_RUBY=ON          options of a CMake tree: demo, release, asan or tsan. A tree is also a
#   APT_release += ruby-dev                group, set up before it is configured. CTest runs the tests it registers.
#   MYPY_SOURCES += bindings/ruby/gen.py   more Python source for `mypy --strict`
#
# CI runs steps side by side, with `make --jobs`. So a step names all that it needs as prerequisites and never counts on
# their order, writes only in a folder of its own, and builds in a tree with `$(call build,TREE,TARGETS)`, after
# configure-TREE.
#
# Without micromamba, setup-<group> only explains what to do. A step that then lacks its tool runs
# `$(SKIP) "what and why"`, which fails in CI.

.DEFAULT_GOAL := help
.SUFFIXES:
MAKEFLAGS += --no-print-directory
# A make that a test starts, as in building a package, is no part of this run.
unexport MAKEFLAGS MFLAGS

BUILD ?= $(CURDIR)/build
VENV ?= $(BUILD)/venv
CONDA ?= $(BUILD)/conda
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# A newer compiler's new warning must not stop a user's build, so only CI and `make lint` make warnings errors.
WERROR ?= $(if $(CI),ON,OFF)

BIN := $(VENV)/bin
PYTHON := $(BIN)/python
RELEASE := $(BUILD)/release
LIBRARY := $(RELEASE)/libworldbit.$(if $(filter Darwin,$(shell uname -s)),dylib,so)
BENCH := $(RELEASE)/tests/bench/worldbit_bench
SKIP := sh tools/setup.sh skip
CTEST := ctest --output-on-failure --no-tests=error --parallel $(JOBS) --test-dir

# With TIMES set to a file, every command adds a line to it: see tools/time_steps.sh.
ifdef TIMES
SHELL = bash tools/time_steps.sh run $(TIMES) $(or $@,-)
endif

# Runs the command that follows while no other step holds the lock of that name.
ifneq ($(shell command -v flock),)
locked = mkdir -p "$(BUILD)/locks" && flock --close "$(BUILD)/locks/$(1)"
else
.NOTPARALLEL:
endif
build = $(call locked,tree-$(1)) cmake --build "$(BUILD)/$(1)" --parallel $(JOBS) $(if $(2),--target $(2))

.PHONY: help demo test lint check packages bench format setup clean library
help:
	@sed -n 's/^#   make /make /p' Makefile

clean:
	rm -rf "$(BUILD)"

# Set-up

PIP_SWIG := swig~=4.5.1
PIP_PYTEST := pytest~=9.0
PIP_TIDY := clang-tidy~=23.1.5

APT_library := gcc:cc libc6-dev:stdio.h cmake:cmake ninja-build:ninja python3:python3 libffi-dev:ffi.h \
	libmsgpack-c-dev,libmsgpack-dev:msgpack.h liblz4-dev:lz4.h libxxhash-dev:xxhash.h libexpat1-dev:expat.h \
	libchipmunk-dev:chipmunk/chipmunk.h
APT_GTEST := g++:c++ libgtest-dev:gtest/gtest.h
APT_release := $(APT_GTEST)
APT_asan := $(APT_GTEST)
APT_tsan := $(APT_GTEST)
PIP_tools := $(PIP_PYTEST) $(PIP_TIDY)
PIP_lint := clang-format~=23.1.5 $(PIP_TIDY) ruff~=0.17.8 mypy~=2.5.0
CONDA_peers := entt=3.16

quoted = $(foreach word,$(1),'$(word)')
setup-%:
	@$(if $(APT_$*),$(call locked,apt) sh tools/setup.sh apt $(call quoted,$(APT_$*)))
	@$(if $(PIP_$*),$(call locked,pip) sh tools/setup.sh pip "$(VENV)" $(call quoted,$(PIP_$*)))
	@$(if $(CONDA_$*),$(call locked,conda) sh tools/setup.sh conda "$(CONDA)/$*" $(call quoted,$(CONDA_$*)))

# CMake trees

# A sanitizer's report needs lines, and no variables.
SANITIZED := -DCMAKE_BUILD_TYPE=RelWithDebInfo "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -g1" \
	-DCMAKE_CXX_FLAGS_RELWITHDEBINFO=-g1
CMAKE_demo := -DWB_TESTS=OFF
CMAKE_release := -DWB_BENCH=ON "-DWB_BENCH_FLAGS=$(BENCH_FLAGS)" "-DEnTT_ROOT=$(CONDA)/peers"
CMAKE_asan := $(SANITIZED) -DWB_SANITIZE=address,undefined,float-cast-overflow
# The suites that test threads.
CMAKE_tsan := $(SANITIZED) -DWB_SANITIZE=thread "-DWB_TEST_SUITES=app;plugins;snapshot;world"

# .SECONDARY keeps make from treating the steps of these chains as files to delete.
.SECONDARY:
configure-%: setup-library setup-%
	cmake -S . -B "$(BUILD)/$*" -G Ninja --log-level=NOTICE -Wno-deprecated --no-warn-unused-cli \
		-DWB_WERROR=$(WERROR) -DWB_UNITY_TESTS=ON -DWB_SPARK=ON -DWB_EFFEKSEER=ON -DWB_PHYSICS=ON $(CMAKE_$*)

tree-%: configure-%
	$(call build,$*)

library: configure-release
	$(call build,release,worldbit worldbit_physics)

# Tests

.PHONY: test-native test-tools test-docs check-asan check-tsan
test: test-native test-tools test-docs
test-native: tree-release
	$(CTEST) "$(RELEASE)"

test-tools: setup-library setup-tools
	"$(PYTHON)" -m pytest --quiet tests/tools

# The C# samples are a part of test-csharp.
test-docs: setup-python python-package-release lua
	$(call build,release,worldbit_loader_header)
	WB_TREE="$(RELEASE)" PYTHONPATH="$(RELEASE)/python" "$(PYTHON)" -m pytest --quiet tests/docs \
		--ignore tests/docs/test_csharp_samples.py

check: check-asan check-tsan
check-asan: tree-asan
	UBSAN_OPTIONS=print_stacktrace=1 $(CTEST) "$(BUILD)/asan"

# Older TSan runtimes cannot start under the address randomisation of newer kernels.
check-tsan: tree-tsan
	$$(setarch -R true 2>/dev/null && echo setarch -R) $(CTEST) "$(BUILD)/tsan"

# Coverage

APT_coverage := $(APT_GTEST)
CMAKE_coverage := -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_C_FLAGS=--coverage \
	-DCMAKE_EXE_LINKER_FLAGS=--coverage -DWB_EXAMPLES=OFF

.PHONY: coverage
coverage: tree-coverage
	find "$(BUILD)/coverage" -name '*.gcda' -delete
	$(CTEST) "$(BUILD)/coverage" --label-regex core
	python3 tools/report_coverage.py "$(BUILD)/coverage"

# Fuzzing

FUZZ_TARGETS ?= snapshot delta descriptors url spark efkproj baked calls methods
FUZZ_SECONDS ?= 600
APT_fuzz := $(APT_GTEST) clang:clang libclang-rt-dev
CMAKE_fuzz := $(SANITIZED) -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
	-DWB_SANITIZE=address,undefined,fuzzer-no-link -DWB_TEST_SUITES=none -DWB_EXAMPLES=OFF

.PHONY: fuzz
fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-%: tree-fuzz
	mkdir -p "$(BUILD)/corpus/$*"
	cd "$(BUILD)/corpus" && UBSAN_OPTIONS=print_stacktrace=1 "$(BUILD)/fuzz/tests/fuzz/worldbit_fuzz" --$* \
		-entropic=0 -len_control=100 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$*- $*

# Demo and benchmark

# A tree looks for the peers when it is configured, so they come first.
ifneq ($(filter lint% bench%,$(MAKECMDGOALS)),)
configure-release configure-strict: setup-peers
endif

.PHONY: demo-host bench-program bench-native bench-page
demo: demo-host
demo-host: configure-demo
	$(call build,demo,example_host)
	"$(BUILD)/demo/examples/c/example_host" "$(BUILD)/demo/$(notdir $(LIBRARY))"

bench: bench-native
bench-program: configure-release
	$(call build,release,worldbit_bench)

bench-native: bench-program
	"$(BENCH)" $(if $(QUICK),--quick) $(ROWS)

bench-page:
	mkdir -p "$(BUILD)"
	$(MAKE) bench >"$(BUILD)/bench.txt"
	python3 -B tools/publish_bench.py "$(BUILD)/bench.txt" docs/performance.md

# Lint

C_SOURCES = $(shell find $(wildcard src capi bindings examples tests) -name '*.[ch]' -o -name '*.[ch]pp' | sort)
MYPY_SOURCES := tools

# Where the release tree already makes warnings errors, it is not built a second time.
STRICT := $(if $(filter ON,$(WERROR)),release,strict)
APT_strict = $(APT_release)
PIP_strict = $(PIP_release)
CMAKE_strict = $(CMAKE_release) -DWB_WERROR=ON

.PHONY: lint-format lint-python lint-floors lint-native format-sources
lint: lint-format lint-python lint-floors lint-native
lint-format: setup-lint
	@echo "clang-format: $(words $(C_SOURCES)) files"
	@"$(BIN)/clang-format" --dry-run --Werror $(C_SOURCES)
	"$(BIN)/ruff" format --check --quiet .

lint-python: setup-lint
	"$(BIN)/ruff" check .
	"$(BIN)/mypy" --strict --cache-dir "$(BUILD)/mypy" $(MYPY_SOURCES)

lint-floors: setup-lint
	"$(PYTHON)" tools/check_floors.py

# Long and made of small pieces, it takes the time that other steps leave idle.
lint-native: setup-lint tree-$(STRICT)
	nice -n 19 "$(PYTHON)" tools/run_tidy.py --jobs $(JOBS) "$(BUILD)/$(STRICT)"

format: format-sources
format-sources: setup-lint
	@"$(BIN)/clang-format" -i $(C_SOURCES)
	"$(BIN)/ruff" check --select I --fix --quiet .
	"$(BIN)/ruff" format .

include $(sort $(wildcard bindings/*/*.mk)) $(sort $(wildcard packaging/*.mk))

# Installing everything

# The environment has such names too, as PIP_INDEX_URL.
groups_in = $(foreach name,$(filter $(1)_%,$(.VARIABLES)),$(if $(filter file,$(origin $(name))),$(name:$(1)_%=%)))
GROUPS := $(sort $(foreach list,APT PIP CONDA,$(call groups_in,$(list))))
APT_all := $(sort $(foreach group,$(GROUPS),$(APT_$(group))))
PIP_all := $(sort $(foreach group,$(GROUPS),$(PIP_$(group))))
setup: setup-all $(addprefix setup-,$(sort $(call groups_in,CONDA)))

# Beside other commands, the trees get their packages first, and compile while one step installs the rest.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
FIRST_GROUPS := library peers release asan tsan
setup-all: $(FIRST_GROUPS:%=setup-%)
$(addprefix setup-,$(filter-out $(FIRST_GROUPS),$(GROUPS))): setup-all
endif
