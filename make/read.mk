# YAJL parses JSON input, utf8proc normalises text, and libzip and Expat open workbooks.
LDLIBS += -lyajl -lutf8proc -lzip -lexpat
BUILD_PACKAGES += libzip-dev libexpat1-dev

# The compiler's list of dependencies leaves out files that the assembler reads.
$(BUILD)/obj/lib/read/globe.o: lib/read/land.pbm
