# The networks' loops over rows have no fixed length, which -O2 alone does not vectorise.
$(BUILD)/obj/lib/nn/%.o $(BUILD)/obj/lib/train/%.o $(BUILD)/obj/lib/learn/ranker.o: ARITHMETIC += -ftree-vectorize -fopenmp-simd

# make pyg-example      writes the stored example of PyTorch Geometric's forward pass anew

RANKER = $(BUILD)/ranker
PYG ?= $(BUILD)/pyg

.PHONY: pyg-example

$(BUILD)/pyg/bin/python:
	python3 -m venv $(PYG)
	$(PYG)/bin/pip install --quiet --disable-pip-version-check torch torch_geometric msgpack

pyg-example: all $(PYG)/bin/python
	@mkdir -p $(RANKER)
	export $(BENCH); vrp-gen --stops 40 --vehicles 4 --rules trips | vrp-construct --workers 1 | \
	    nbh-gen --groups 1 --candidates 3 --size 25 | subsolve-cross --all | graph-encode --variant 7 | \
	    pair-gen >$(RANKER)/example.pairs
	$(BENCH) $(PYG)/bin/python bench/pyg.py example $(RANKER)/example.pairs testdata/stored
