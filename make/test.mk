# make test                           everything: bats, cmocka plain and under sanitizers, the fuzz corpus
# make test T=tests/run.bats          some of it: bats files, tests/unit/NAME.c, tests/fuzz/NAME.c
# make test-asan T=tests/run.bats     the same with ASan and UBSan in every tool and program
# make lint [F="lib/a/b.c ..."]       formatters' checks, linters and type checks; `make format` mends the layout

JOBS ?= $(shell nproc)
export JOBS
PARALLEL_MAKE = $(MAKE) --no-print-directory -s $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

ASAN := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
ASAN_BUILD = BUILD=$(BUILD)/asan CFLAGS='-O1 -g1' SANITIZE='$(ASAN)'
TSAN_BUILD = BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1' SANITIZE=-fsanitize=thread

# What tests/run is given for the test sources $(2), in the build folder $(1).
runnable = $(patsubst tests/unit/%.c,$(1)/unit/%,$(patsubst tests/fuzz/%.c,$(1)/replay/%,$(2)))

T ?= $(wildcard tests/*.bats tests/unit/*.c tests/fuzz/*.c)
PLAIN_TESTS = $(call runnable,$(BUILD),$(filter-out tests/fuzz/%,$(T)))
ASAN_TESTS = $(call runnable,$(BUILD)/asan,$(filter %.c,$(T)))

.PHONY: test test-plain test-asan lint format

test:
	@$(PARALLEL_MAKE) all $(PLAIN_TESTS)
	@$(if $(ASAN_TESTS),$(PARALLEL_MAKE) $(ASAN_BUILD) $(ASAN_TESTS))
	@$(if $(filter tests/threads.bats,$(T)),$(PARALLEL_MAKE) $(TSAN_BUILD) all)
	@BUILD=$(BUILD) tests/run $(PLAIN_TESTS) $(ASAN_TESTS)

test-plain: TESTS = $(call runnable,$(BUILD),$(filter-out tests/threads.bats,$(T)))
test-plain:
	@$(PARALLEL_MAKE) all $(TESTS)
	@BUILD=$(BUILD) tests/run $(TESTS)

test-asan:
	@$(PARALLEL_MAKE) $(ASAN_BUILD) test-plain

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ -lcmocka $(LDLIBS) -o $@

$(BUILD)/replay/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/replay.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LDLIBS) -o $@

F ?= $(shell git ls-files --cached --others --exclude-standard)
LINTED = $(filter-out tests/fuzz/corpus/%,$(wildcard $(F)))
scripts_for = $(shell awk 'FNR == 1 && /^.!.*[ \/]($(1))$$/ { print FILENAME } { nextfile }' $(LINTED) </dev/null)
C_FILES = $(filter %.c %.h,$(LINTED))
SHELL_FILES = $(sort $(filter %.sh %.bash %.bats,$(LINTED)) $(call scripts_for,sh|bash))
PYTHON_FILES = $(sort $(filter %.py,$(LINTED)) $(call scripts_for,python3))

# Runs the command $(1) on the files $(2), if there are any.
on = $(if $(strip $(2)),$(1) $(2))

LINTS := $(addprefix lint-,clang-format clang-tidy shellcheck ruff ruff-format mypy)
.PHONY: $(LINTS)
export PATH := $(PATH):$(CURDIR)/build/venv/bin

lint:
	@$(PARALLEL_MAKE) -k $(LINTS)

lint-clang-format:
	@$(call on,clang-format --dry-run --Werror,$(C_FILES))

lint-clang-tidy:
	@printf '%s\n' $(filter %.c,$(C_FILES)) | \
	    xargs -r -P $(JOBS) -I{} clang-tidy --quiet {} -- $(PREPROCESS) -fno-caret-diagnostics

lint-shellcheck:
	@$(call on,shellcheck,$(SHELL_FILES))

lint-ruff:
	@$(call on,ruff check --quiet,$(PYTHON_FILES))

lint-ruff-format:
	@$(call on,ruff format --quiet --diff,$(PYTHON_FILES))

lint-mypy:
	@$(call on,mypy --scripts-are-modules --no-error-summary,$(filter-out tests/% testdata/%,$(PYTHON_FILES)))

format:
	@$(call on,clang-format -i,$(C_FILES))
	@$(call on,ruff format --quiet,$(PYTHON_FILES))

# Needs root and installs Slurm's daemons, so it is no part of `make test`.
.PHONY: test-slurm
test-slurm: all
	@make/packaging/apt-install slurmctld slurmd slurm-client munge iproute2
	$(if $(filter 0,$(shell id -u)),,sudo) env BUILD=$(BUILD) BATCH_OPTION=--slurm JOBS=1 \
	    tests/slurm/with-cluster tests/run tests/batch.bats tests/slurm/*.bats
