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

.PHONY: test test-programs test-libraries
test-libraries:
	@CC='$(CC)' CXX='$(CXX)' scripts/fetch-libraries $(DEPS) cmocka

test-programs: $(addprefix $(BUILD)/bin/,$(PROGRAMS)) $(PROGRAM_TESTS) $(DEVICE_TESTS) $(FIXTURES)

test: test-programs
ifeq ($(BACKEND),host)
	@scripts/run-tests $(BUILD) 32 64
	@echo "These tests ran on the emulator; the GPU tests were skipped ($(BACKEND_REASON))."
else
	@$(MAKE) --no-print-directory BACKEND=host test-programs
	@scripts/run-tests build/host 32 64
	@scripts/run-tests $(BUILD) device
endif
