# make cross-model      labels random problems and trains models/cross.model; about a minute
# make bench-cross      the time of one exchange: exhaustive, exact and learned
# make bench-makespan   the tables of docs/makespan.md; 40 minutes, 30 of them for OR-Tools in all cells

CROSS_SIZES := 10 20 30 40 50 60 70 80 90 100
CROSS_PROBLEMS ?= 300
CROSS_MODEL ?= models/cross.model
CROSS_LABELS = $(BUILD)/cross.labels

# It counts over all nodes, a loop that -O2 alone does not vectorise.
$(BUILD)/obj/lib/learn/cross_graph.o: ARITHMETIC += -ftree-vectorize

.PHONY: models cross-model bench-cross bench-makespan
models: cross-model

# Each size has seeds of its own, apart from those that the benchmarks use.
cross-model: all
	for stops in $(CROSS_SIZES); do \
	    $(BUILD)/bin/vrp-run cross-labels --quiet --stops $$stops --count $(CROSS_PROBLEMS) --seed $${stops}000 \
	        --output - || exit; \
	done >$(CROSS_LABELS)
	$(BUILD)/bin/gnn-train $(CROSS_LABELS) $(CROSS_MODEL)
	rm $(CROSS_LABELS)

$(BUILD)/cross-speed: $(BUILD)/obj/tests/bench/cross-speed.o $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -o $@

bench-cross: $(BUILD)/cross-speed
	@$< $(CROSS_MODEL)

bench-makespan: all $(PEERS)/pyvenv.cfg
	@$(BENCH) $(PEERS)/bin/python tests/bench/makespan.py $(BUILD)/makespan \
	    $(addprefix --method=,greedy greedy-tsp exact learned solve ortools)
