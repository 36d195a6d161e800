# make fuzz                                  every target in tests/fuzz, under libFuzzer, ASan and UBSan
# make fuzz FUZZ=vroom FUZZ_SECONDS=60       some of them, for less time; -jN runs N at once
# New inputs, logs and findings stay in build/fuzz/work/TARGET, so that the next run goes on from there.

FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600
FUZZ_BUILD = BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -gline-tables-only -Wno-pass-failed' \
             SANITIZE='$(ASAN) -fsanitize=fuzzer-no-link'
FUZZ_RUNS := $(FUZZ:%=fuzz-%)

.PHONY: fuzz fuzzers $(FUZZ_RUNS)

fuzz:
	@$(MAKE) --no-print-directory -k $(FUZZ_RUNS)

fuzzers:
	+@$(PARALLEL_MAKE) $(FUZZ_BUILD) $(FUZZ:%=$(BUILD)/fuzz/fuzzer/%)

$(BUILD)/fuzzer/%: $(BUILD)/obj/tests/fuzz/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

$(FUZZ_RUNS): WORK = $(BUILD)/fuzz/work/$*
$(FUZZ_RUNS): fuzz-%: fuzzers
	@mkdir -p $(WORK)/corpus
	@$(BUILD)/fuzz/fuzzer/$* -max_total_time=$(FUZZ_SECONDS) -timeout=30 -close_fd_mask=3 \
	    -artifact_prefix=$(WORK)/ $(WORK)/corpus tests/fuzz/corpus/$* >$(WORK)/log 2>&1 || \
	    { echo "$*: FAILED"; grep -av '^#[0-9]' $(WORK)/log | tail -n 80; exit 1; }
	@echo "$*: $$(tail -n 1 $(WORK)/log)"
