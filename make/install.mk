# make install, make uninstall    with PREFIX and DESTDIR
# make man                        the man pages, in build/man
# make deb                        a Debian package, in build/

PREFIX ?= /usr/local
TARGET = $(DESTDIR)$(PREFIX)

SCRIPTS := $(patsubst cmd/%.sh,$(BUILD)/bin/%,$(wildcard cmd/*.sh))
COMMANDS := $(notdir $(TOOLS) $(SCRIPTS))
MAN_PAGES := $(COMMANDS:%=man1/%.1) man7/crosstown.7
# The tools look for these at ../share/crosstown from their own executable.
SHARED := $(wildcard pipelines/* models/*)
SHARED_STAGES = $(shell find $(SHARED) -perm -u+x)
MANUAL := README.md CHANGELOG.md $(wildcard docs/*.*) testdata/demo/town.osm \
          $(wildcard $(patsubst %,testdata/%/*.csv,demo grocer technicians courier waste))

INSTALLED := $(COMMANDS:%=bin/%) $(COMMANDS:%=share/bash-completion/completions/%) \
             $(MAN_PAGES:%=share/man/%) $(SHARED:%=share/crosstown/%) $(MANUAL:%=share/doc/crosstown/%)

# Copies the files $(2), named from the folder $(1), to the folder $(3) of the installation.
copy = for file in $(2); do install -D -m $(or $(4),644) $(1)/$$file "$(TARGET)/$(3)/$$file" || exit; done

.PHONY: man install uninstall deb
all: $(SCRIPTS)
man: $(MAN_PAGES:%=$(BUILD)/man/%)

$(SCRIPTS): $(BUILD)/bin/%: cmd/%.sh Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@
	@chmod +x $@

$(BUILD)/man/man1/%.1: $(BUILD)/bin/% docs/man/from-help $(wildcard pipelines/*.yaml)
	@mkdir -p $(@D)
	docs/man/from-help $< >$@.scd && scdoc <$@.scd >$@ && rm $@.scd

$(BUILD)/man/man7/%.7: docs/man/%.7.scd cmd
	@mkdir -p $(@D)
	sed 's/@TOOLS@/$(patsubst %,*%*(1),$(sort $(COMMANDS)))/; s/) \*/), */g' $< | scdoc >$@

install: all man
	@$(call copy,$(BUILD)/bin,$(COMMANDS),bin,755)
	@$(call copy,$(BUILD)/man,$(MAN_PAGES),share/man)
	@$(call copy,.,$(filter-out $(SHARED_STAGES),$(SHARED)),share/crosstown)
	@$(call copy,.,$(SHARED_STAGES),share/crosstown,755)
	@$(call copy,.,$(MANUAL),share/doc/crosstown)
	@for command in $(COMMANDS); do \
	    install -D -m 644 make/packaging/completion.bash "$(TARGET)/share/bash-completion/completions/$$command" || exit; \
	done
	@echo "Installed in $(TARGET)"

# Pipelines and models that a user has added stay, with their folders.
uninstall:
	@for file in $(INSTALLED); do rm -f "$(TARGET)/$$file" || exit; done
	@for folder in "$(TARGET)/share/crosstown" "$(TARGET)/share/doc/crosstown"; do \
	    [ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; \
	done

deb: all man
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/crosstown PREFIX=/usr
	make/packaging/build-deb $(BUILD)/deb $(VERSION) $(BUILD)
