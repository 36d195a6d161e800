# make setup        installs what building, testing and installing need, on Debian or Ubuntu
# make setup-lint   installs the linters and the fuzzer's compiler too
# make demo         plans a day in the sample town

BUILD_PACKAGES += gcc libc6-dev pkg-config libmsgpack-dev libyaml-dev libcsv-dev \
                  libblis-serial-dev libyajl-dev libutf8proc-dev nettle-dev scdoc
TEST_PACKAGES += bats libcmocka-dev jq parallel procps python3 python3-msgpack python3-sklearn dpkg-dev
# For the page's test. Ubuntu has Chromium only as a snap.
TEST_PACKAGES += $(if $(shell grep -sx ID=debian /etc/os-release),chromium-headless-shell)
LINT_PACKAGES := git clang libclang-rt-dev clang-format clang-tidy shellcheck python3-venv

.PHONY: setup setup-lint demo

# The first look, `make setup demo`, does not wait for what only the tests need.
ONLY_DEMO = $(if $(filter-out setup demo,$(MAKECMDGOALS)),,$(filter demo,$(MAKECMDGOALS)))

setup:
	@make/packaging/apt-install $(BUILD_PACKAGES) $(if $(ONLY_DEMO),,$(TEST_PACKAGES))

setup-lint:
	@make/packaging/apt-install $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	python3 -m venv build/venv
	build/venv/bin/pip install --quiet --disable-pip-version-check -r .ci/requirements.txt

# `make -j setup demo` must not compile before the headers are there.
ifneq ($(filter setup setup-lint,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo:
	@$(PARALLEL_MAKE) all
	$(BUILD)/bin/vrp-run solve testdata/demo/addresses.csv --fleet testdata/demo/vans.csv \
	    --map testdata/demo/town.osm --output $(BUILD)/demo.html --output $(BUILD)/demo.csv \
	    --output $(BUILD)/drivers/
	@echo "Open $(BUILD)/demo.html in a browser. Each driver's own page is in $(BUILD)/drivers."
