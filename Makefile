# `make` builds every tool into build/bin. Each file in cmd/ is a tool, each folder in lib/ a part of the
# library, and each file in tests/unit/ a cmocka program. Further targets live in make/.

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

# No fused multiply-add: a run must give the same plan on every instruction set.
ARITHMETIC := -ffp-contract=off -fno-math-errno -fno-trapping-math
WARNINGS := -Wall -Wextra -Wconversion -Wshadow $(WERROR)
PREPROCESS := -std=gnu11 -Ilib -D_GNU_SOURCE -DCROSSTOWN_VERSION='"$(VERSION)"'
COMPILE = $(CC) $(PREPROCESS) $(CPPFLAGS) $(ARITHMETIC) $(CFLAGS) $(FASTER) $(SANITIZE) -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -pthread -Wl,--as-needed

# msgpack-c's pkg-config name changed in version 6. BLIS and libcsv have none on Debian.
MSGPACK = $(shell pkg-config --libs msgpack-c 2>/dev/null || pkg-config --libs msgpack)
LDLIBS = $(MSGPACK) -lyaml -lcsv -lblis -lm

TOOLS := $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/*.c))
OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard lib/*/*.c lib/*/*/*.c))
LIBRARY := $(BUILD)/libcrosstown.a

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(TOOLS)

include $(wildcard make/*.mk)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -c $< -o $@

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LDLIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
