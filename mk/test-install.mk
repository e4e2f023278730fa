# Tests of what leaves the tree. They need pkg-config, CMake and git, and so are no part of `make test`.

INSTALL_TESTS := $(call test_programs_in,tests/install)
TEST_PREFIX := $(BUILD)/tests/install/prefix

$(call objects_of,$(wildcard tests/install/*.c)): | test-libraries
$(INSTALL_TESTS): $(BUILD)/%: $(call objects_of,%.c tests/support/program.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) -lcmocka -Wl,-rpath,'$(abspath $(DEPS))/lib'

.PHONY: install-tests test-installed test-release
install-tests: $(INSTALL_TESTS)

# This build, once installed. Any back end, with or without its GPU.
test-installed: $(INSTALLED_PROGRAMS) $(SHARED_LIBRARY) $(BUILD)/tests/install/test_installed
	@$(MAKE) --no-print-directory install DESTDIR=$(TEST_PREFIX) PREFIX=/
	@WARPGAUGE_BUILD=$(BUILD) $(BUILD)/tests/install/test_installed

# The archive of `make dist`, and a clone of the latest commit, each built anew for the emulator.
test-release: $(BUILD)/tests/install/test_release
	@WARPGAUGE_BUILD=$(BUILD) $<
