# Tests in tests/ drive whole programs; those in tests/device/ call kernels, at each wave width.

test_programs_in = $(patsubst %.c,$(BUILD)/%,$(wildcard $(1)/test_*.c))
PROGRAM_TESTS := $(call test_programs_in,tests)
DEVICE_TESTS := $(call test_programs_in,tests/device)
FIXTURES := $(patsubst tests/fixtures/%.c,$(BUILD)/tests/%,$(wildcard tests/fixtures/bench_*.c))
TEST_SUPPORT := $(call objects_of,$(wildcard tests/support/*.c))
TEST_INCLUDES := $(TOOL_INCLUDES) -Ikernels -Itests

$(BUILD)/obj/tests/%: private C_FLAGS += $(TEST_INCLUDES)
$(call objects_of,$(wildcard tests/*.c tests/device/*.c tests/support/*.c)): | test-libraries

$(PROGRAM_TESTS) $(DEVICE_TESTS): $(BUILD)/%: $(BUILD)/obj/%.c.o $(TEST_SUPPORT) $(TOOL_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) $(TOOL_LIBRARIES) -lcmocka -Wl,-rpath,'$(abspath $(DEPS))/lib'

$(FIXTURES): $(BUILD)/tests/%: $(call objects_of,tests/fixtures/%.c $(wildcard tests/fixtures/*.cu)) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK)

PLUGIN_FIXTURE := $(BUILD)/tests/plugin.so
$(PLUGIN_FIXTURE): $(call objects_of,tests/fixtures/plugin.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) -shared

.PHONY: test test-programs test-libraries
test-libraries:
	@CC='$(CC)' CXX='$(CXX)' scripts/fetch-libraries $(DEPS) cmocka

test-programs: $(addprefix $(BUILD)/bin/,$(PROGRAMS)) $(PROGRAM_TESTS) $(DEVICE_TESTS) $(FIXTURES) \
               $(PLUGIN_FIXTURE)

# Each run is a target, so that make runs several at once. Its output is shown whole when it ends.
WAVE_WIDTHS := $(if $(filter host,$(BACKEND)),32 64,own)
TEST_LOGS := $(PROGRAM_TESTS:=.log) $(foreach width,$(WAVE_WIDTHS),$(DEVICE_TESTS:=.wave-$(width).log))
FAILURE_MARK := This test program failed.

run_test = @{ echo "== $(@:.log=)"; WARPGAUGE_BUILD=$(BUILD) $(1) $< || printf '\n$(FAILURE_MARK)\n'; } \
    </dev/null >$@ 2>&1; cat $@

$(PROGRAM_TESTS:=.log): %.log: % test-programs
	$(call run_test,)
%.wave-32.log: % test-programs
	$(call run_test,WARPGAUGE_WAVE_WIDTH=32)
%.wave-64.log: % test-programs
	$(call run_test,WARPGAUGE_WAVE_WIDTH=64)
%.wave-own.log: % test-programs
	$(call run_test,)

.PHONY: test-this-build
test-this-build: $(TEST_LOGS)
	@! grep -lxF '$(FAILURE_MARK)' $^ | sed 's/^/Failed: /; s/\.log$$//' | grep . >&2

ifeq ($(BACKEND),host)
test: test-this-build
	@echo "These tests ran on the emulator; the GPU tests were skipped ($(BACKEND_REASON))."
else
# One at a time on a GPU: some tests ask whether another process is using it.
test: test-programs
	@$(MAKE) --no-print-directory BACKEND=host test-this-build
	@$(MAKE) --no-print-directory -j1 test-this-build
endif
