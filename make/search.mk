# The search's short loops are vectorised only at -O3.
$(BUILD)/obj/lib/search/%.o $(addprefix $(BUILD)/obj/lib/model/,bound.o geometry.o nearby.o): CFLAGS += -O3
# Clang warns of each copy of a marked loop that it leaves scalar.
$(BUILD)/obj/lib/search/subproblem/breaks.o: ARITHMETIC += -fopenmp-simd -Wno-pass-failed
