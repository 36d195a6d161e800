# The networks' loops over rows have no fixed length, which -O2 alone does not vectorise.
$(BUILD)/obj/lib/nn/%.o $(BUILD)/obj/lib/learn/ranker.o: ARITHMETIC += -ftree-vectorize -fopenmp-simd

# make ranker-model     labels generated problems and trains models/ranker.model and ranker.forest
# make bench-selection  the tables of docs/selection.md; LARGE="a.vrp b.vrp" adds problems of your own
# make bench-pyg        ranking and training beside PyTorch Geometric, which it installs from PyPI
# make pyg-example      writes the stored example of PyTorch Geometric's forward pass anew
# The labels stay in build/ranker. Remove that folder when the search has changed.

RANKER = $(BUILD)/ranker
PYG ?= $(BUILD)/pyg

# A set of labels is named STAGE-KIND. Each kind has its vrp-gen options, its rounds and its first seed.
RANKER_KINDS := plain windows mixed wide cvrp
RANKER_GUIDED := windows cvrp
RANKER_plain   := --stops 1000 --count 10 --rules capacity,fleet
RANKER_windows := --stops 1000 --count 10 --rules windows,fleet,depots,skills
RANKER_mixed   := --stops 800 --count 20 --rules random
RANKER_wide    := --stops 3000 --count 10 --rules windows,fleet,depots
RANKER_cvrp    := --stops 2000 --count 20 --recipe cvrp
RANKER_RUN_plain   := --rounds 300 --every 8
RANKER_RUN_windows := --rounds 300 --every 8
RANKER_RUN_mixed   := --rounds 160 --every 8
RANKER_RUN_wide    := --rounds 600 --every 16
RANKER_RUN_cvrp    := --rounds 400 --every 12

# Labels the kind $* with the options $(1). The file's name gives the seeds, which stay below the benchmarks'.
ranker_label = export $(BENCH); mkdir -p $(@D); \
    vrp-gen $(RANKER_$*) --seed $$(($$(echo $(@F) | cksum | cut -d ' ' -f 1) % 800000)) | \
    vrp-run pairs - $(RANKER_RUN_$*) --repeats 2 --workers 1 --patience 3600 --raw --output $@ $(1)
ranker_pairs = export $(BENCH); cat $^ | graph-encode | pair-gen >$@

.PHONY: models ranker-model bench-selection bench-pyg pyg-example
models: ranker-model

$(RANKER)/random-%.raw: | all
	$(call ranker_label)

$(RANKER)/draft.pairs: $(RANKER_KINDS:%=$(RANKER)/random-%.raw)
	$(ranker_pairs)

$(RANKER)/%.model: $(RANKER)/%.pairs
	$(BENCH) gnn-train $< $@

# A ranker leads to other plans than chance does, so the draft guides the search for some of the labels.
$(RANKER)/guided-%.raw: $(RANKER)/draft.model
	$(call ranker_label,--model $<)

# For the trial inside solve, at its temperatures and with its neighbourhoods.
$(RANKER)/annealed-%.raw: | all
	$(call ranker_label,--anneal --size 400 --rounds 60 --every 2 --candidates 6 --repeats 1)

$(RANKER)/annealed.pairs: $(RANKER)/annealed-wide.raw $(RANKER)/annealed-cvrp.raw
	$(ranker_pairs)

$(RANKER)/all.pairs: $(RANKER_KINDS:%=$(RANKER)/random-%.raw) $(RANKER_GUIDED:%=$(RANKER)/guided-%.raw)
	$(ranker_pairs)

ranker-model: $(RANKER)/all.pairs | all
	$(BENCH) gnn-train $< models/ranker.model
	pipelines/forest-rank --train $< models/ranker.forest

$(BUILD)/pyg/bin/python:
	python3 -m venv $(PYG)
	$(PYG)/bin/pip install --quiet --disable-pip-version-check torch torch_geometric msgpack

pyg-example: all $(PYG)/bin/python
	@mkdir -p $(RANKER)
	export $(BENCH); vrp-gen --stops 40 --vehicles 4 --rules trips | vrp-construct --workers 1 | \
	    nbh-gen --groups 1 --candidates 3 --size 25 | subsolve-cross --all | graph-encode --variant 7 | \
	    pair-gen >$(RANKER)/example.pairs
	$(BENCH) $(PYG)/bin/python tests/bench/pyg.py example $(RANKER)/example.pairs testdata/stored

# The test's labels are of other seeds, and of four solves each.
$(RANKER)/test.raw: | all
	export $(BENCH); mkdir -p $(@D); \
	{ vrp-gen --stops 1000 --count 10 --seed 950000 --rules windows,fleet,depots; \
	  vrp-gen --stops 1000 --count 10 --seed 960000 --rules random; } | \
	    vrp-run pairs - --rounds 150 --every 20 --workers 1 --patience 3600 --raw --output $@

$(RANKER)/variants.raw: $(RANKER)/random-windows.raw $(RANKER)/random-mixed.raw
	cat $^ >$@

SELECTION = $(BENCH) python3 tests/bench/selection.py $(RANKER)/bench

bench-selection: $(RANKER)/variants.raw $(RANKER)/test.raw $(RANKER)/annealed.model
	@$(SELECTION) --seeds 6 --rounds 50 variants $(RANKER)/variants.raw $(RANKER)/test.raw
	@$(SELECTION) rounds lns-gnn lns-age lns-oracle
	@$(SELECTION) --stops 5000 --rounds 400 rounds lns-gnn
	@$(SELECTION) --stops 5000 clock 2.5 solve tests/bench/solve-ranked.yaml "tests/bench/solve-ranked.yaml --model=$(lastword $^)"
	@$(if $(LARGE),$(SELECTION) $(LARGE:%=--problem %) --rounds 400 rounds lns-gnn)

bench-pyg: $(RANKER)/random-windows.raw $(PYG)/bin/python
	@printf '\n| Network | Task | Crosstown | PyG | PyG, batches ready |\n| --- | --- | --: | --: | --: |\n'
	@export $(BENCH); for network in "routes 2 32" "7 2 32" "7 4 64"; do set -- $$network; \
	    graph-encode --variant $$1 <$< >$(RANKER)/race.graphs && \
	    $(PYG)/bin/python tests/bench/pyg.py speed $(RANKER)/race.graphs $$2 $$3 || exit; \
	done

# make tactics-model   labels generated problems by whole runs, and trains models/tactics.model
# make bench-tactics   the tables of docs/tactics.md
# The labels stay in build/tactics. Remove that folder and tactics.raw beside it when the search has changed.

TACTIC_PROBLEMS ?= 200
TACTIC_TRAINING := --depth 1 --width 8 --epochs 15 --patience 15 --rate 0.01 --decay 1

.PHONY: tactics-model bench-tactics
models: tactics-model

$(BUILD)/tactics.raw: | all
	$(BENCH) vrp-batch --into $(BUILD)/tactics --join $@ 1..$(TACTIC_PROBLEMS) -- make/tactic-problem {} label

tactics-model: $(BUILD)/tactics.raw
	export $(BENCH); graph-encode --variant tactics <$< | pair-gen >$(BUILD)/tactics.pairs && \
	    gnn-train $(BUILD)/tactics.pairs models/tactics.model $(TACTIC_TRAINING)

bench-tactics: $(BUILD)/tactics.raw
	@$(BENCH) /usr/bin/python3 tests/bench/tactics.py rankers $(BUILD)/tactics --training "$(TACTIC_TRAINING)"
	@$(BENCH) /usr/bin/python3 tests/bench/tactics.py sizes
	@$(BENCH) /usr/bin/python3 tests/bench/tactics.py clock solve-rules solve-gnn
