# The search's short loops are vectorised only at -O3.
$(BUILD)/obj/lib/search/%.o $(BUILD)/obj/lib/model/geometry.o: CFLAGS += -O3
