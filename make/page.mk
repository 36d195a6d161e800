# The compiler's list of dependencies leaves out files that the assembler reads.
$(BUILD)/obj/lib/page/html.o: $(wildcard lib/page/*.html lib/page/*.css lib/page/*.js)
