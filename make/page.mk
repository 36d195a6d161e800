# The compiler's list of dependencies leaves out files that the assembler reads.
$(BUILD)/obj/lib/write/page/html.o $(BUILD)/obj/lib/write/page/drivers.o: \
    $(wildcard lib/write/page/*.html lib/write/page/*.css lib/write/page/*.js)
