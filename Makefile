# The front door to the build. CMake does the building; CONTRIBUTING.md lists the targets.

PREFIX ?= /usr/local
# Debian's own interpreter is the one that sees Debian's Python packages.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PEERS ?= build/peers/bin
SCALE ?= 1
FUZZ_SECONDS ?= 600
JOBS ?= $(shell nproc)

export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
# Lets checkouts in different folders share compiled files.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1
MAKEFLAGS += --no-print-directory

LEAT := build/release/leat
CXX_FILES = $(shell find src tests -name '*.[ch]pp')
SHELL_FILES = .ci/run $(shell grep -rlE '^.!.*/(env )?(ba)?sh$$' tools examples packaging) \
              packaging/completions/leat.bash
LEAT_FILES = $(shell find bench examples -name '*.leat')
THREADED_CASES = $(shell find tests/scripts -path '*/workers/*.cases' -o -name 'parallel*.cases')
MCP_CLIENT := tests/system/mcp_client
CHECKS := lint test-release test-asan test-tsan test-gcc tidy

# $(call build,PRESET,TARGETS,OPTIONS). A folder that CMake made directly keeps its generator.
build = { test -f build/$1/Makefile && cmake -S . -B build/$1 $3 || cmake --preset $1 $3; } \
        > /dev/null && cmake --build build/$1 --target $2

.PHONY: release debug demo install package format bench fuzz clean
.PHONY: test build-packages test-packages $(CHECKS)
# Each step fills the cores by itself.
.NOTPARALLEL:

release: build-packages
	@$(call build,release,leat)

# If this fails, CMake says what it cannot do without. It does without Clang.
build-packages:
	@test -f $(LEAT) || { tools/install-packages build; tools/install-packages clang; true; }

test-packages:
	@tools/install-packages build clang package test
	@command -v npm > /dev/null || tools/install-packages node

debug: test-packages
	@$(call build,debug,leat leat_unit_tests)

demo: release
	@tools/demo $(LEAT)

# Only bash expands the `~` of PREFIX=~/.local.
install: release
	cmake --install build/release --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: release
	@tools/install-packages package
	cpack --config build/release/CPackConfig.cmake -B build/packages

format:
	clang-format-22 -i $(CXX_FILES)

test: $(CHECKS)
	@echo 'Every check passed.'

lint: test-packages
	@clang-format-22 --dry-run --Werror $(CXX_FILES)
	$(PYTHON) -m flake8
	$(PYTHON) -m mypy
	shellcheck $(SHELL_FILES)
	$(PYTHON) tools/check_tree.py

tidy: test-packages
	@cmake --preset tidy > /dev/null
	run-clang-tidy-22 -quiet -j $(JOBS) -p build/tidy

test-release: test-packages $(MCP_CLIENT)/node_modules
	@$(call build,release,leat leat_unit_tests,-DLEAT_TESTS=ON -DLEAT_STRICT=ON)
	build/release/tests/leat_unit_tests --gtest_brief=1
	$(PYTHON) tests/run_scripts.py $(LEAT)
	LEAT_STAGES=helper $(PYTHON) tests/run_scripts.py $(LEAT)
	$(PYTHON) tests/run_system.py $(LEAT)
	$(PYTHON) tests/run_docs.py $(LEAT)
	@$(LEAT) fmt --check $(LEAT_FILES)

$(MCP_CLIENT)/node_modules: $(MCP_CLIENT)/package-lock.json
	npm ci --prefix $(MCP_CLIENT) --ignore-scripts --no-audit --no-fund

test-asan: test-packages
	@$(call build,asan,leat leat_unit_tests leat_fuzz_targets)
	tools/sanitized build/asan/tests/leat_unit_tests --gtest_brief=1
	tools/sanitized $(PYTHON) tests/run_scripts.py build/asan/leat
	tools/sanitized $(PYTHON) tests/run_system.py build/asan/leat tests/system/test_optimiser.py
	rm -rf build/asan/fuzzing
	tools/sanitized tools/fuzz build/asan -seed=1 -runs=3000 -max_len=1024

test-tsan: test-packages
	@$(call build,tsan,leat)
	tools/sanitized $(PYTHON) tests/run_scripts.py build/tsan/leat $(THREADED_CASES)

test-gcc: test-packages
	@$(call build,gcc,leat)
	tools/demo build/gcc/leat > /dev/null

fuzz: test-packages
	@$(call build,fuzz,leat_fuzz_targets)
	tools/fuzz build/fuzz -max_total_time=$(FUZZ_SECONDS)

bench: release | $(PEERS)
	@tools/install-packages bench
	$(PYTHON) bench/run.py --peers $(PEERS) --scale $(SCALE) $(WORKLOADS)

build/peers/bin:
	@command -v micromamba > /dev/null || { \
	  echo 'Install micromamba, or set PEERS to a folder with duckdb, jq, jaq and python3.14.'; \
	  exit 1; }
	micromamba create --yes --quiet --prefix $(CURDIR)/build/peers --channel conda-forge \
	  duckdb-cli jq jaq python=3.14 pyyaml tomli-w tabulate

clean:
	rm -rf build
