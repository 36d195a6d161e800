# The search's short loops are vectorised only at -O3. It has a variable of its own, since `make CFLAGS=...`
# would override an addition to those.
$(BUILD)/obj/lib/search/%.o $(addprefix $(BUILD)/obj/lib/model/,bound.o geometry.o nearby.o): FASTER = $(if $(filter -O2,$(CFLAGS)),-O3)
# Clang warns of each copy of a marked loop that it leaves scalar.
$(BUILD)/obj/lib/search/subproblem/breaks.o: ARITHMETIC += -fopenmp-simd -Wno-pass-failed
