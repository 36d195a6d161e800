# make bench [SIZES="100 1000"]   time and memory of each tool and pipeline, and the time of a step; needs GNU time
# make bench INSTANCES=folder     also the gap against time beside the peers, plotted in build/gaps.svg
# make bench-days                 generated days against VROOM and OR-Tools
# make soak                       the long checks of docs/reliability.md

# The peers are installed from PyPI into this folder on first use.
PEERS ?= $(BUILD)/peers
BENCH = PATH="$(abspath $(BUILD)/bin):$$PATH" PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1

.PHONY: bench bench-days soak

bench: all $(if $(INSTANCES),$(PEERS)/pyvenv.cfg)
	@$(BENCH) python3 tests/bench/scaling.py $(SIZES)
	@$(BENCH) python3 tests/bench/steps.py
	@$(if $(INSTANCES),$(BENCH) $(PEERS)/bin/python tests/bench/gaps.py "$(INSTANCES)" --plot $(BUILD)/gaps.svg)

bench-days: all $(PEERS)/pyvenv.cfg
	@$(BENCH) $(PEERS)/bin/python tests/bench/days.py $(BUILD)/days

soak: all $(BUILD)/unit/search
	tests/soak/kills
	tests/soak/memory
	PROBLEMS=5000 $(BUILD)/unit/search 'small*'
	PROBLEMS=5000 $(BUILD)/unit/search 'tiny*'

$(BUILD)/peers/pyvenv.cfg: tests/bench/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
