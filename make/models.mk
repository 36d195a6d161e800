# The networks' loops over rows have no fixed length, which -O2 alone does not vectorise.
$(BUILD)/obj/lib/nn/%.o $(BUILD)/obj/lib/train/%.o $(BUILD)/obj/lib/learn/ranker.o: ARITHMETIC += -ftree-vectorize -fopenmp-simd
