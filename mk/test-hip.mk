# What can be shown of the AMD build without an AMD GPU.

STAND_INS := $(BUILD)/tests/hip/libstand_in_hip.so $(BUILD)/tests/hip/librocm_smi64.so \
             $(BUILD)/tests/hip/librocprofiler-sdk-roctx.so

$(STAND_INS): $(BUILD)/c.flags
	@mkdir -p $(@D)
	$(call announce,compile)$(COMPILE_C) -Wno-unused-parameter -shared -fPIC $(filter %.c,$^) -o $@
$(BUILD)/tests/hip/libstand_in_hip.so: tests/hip/stand_in_hip.c
$(BUILD)/tests/hip/librocm_smi64.so: tests/hip/stand_in_smi.c
$(BUILD)/tests/hip/librocprofiler-sdk-roctx.so: tests/hip/stand_in_roctx.c

$(call objects_of,tests/hip/test_amd.c): | test-libraries
$(BUILD)/tests/hip/test_amd: $(call objects_of,tests/hip/test_amd.c tests/support/program.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) -lcmocka -Wl,-rpath,'$(abspath $(DEPS))/lib'

.PHONY: check-kernels test-amd-build
check-kernels: $(call objects_of,$(NATIVE_SOURCES))
	@HIPCC='$(HIPCC)' scripts/check-amd-resources $^

test-amd-build: check-kernels test-programs $(STAND_INS) $(BUILD)/tests/hip/test_amd
	@WARPGAUGE_BUILD=$(BUILD) $(BUILD)/tests/hip/test_amd
	@$(BUILD)/tests/device/test_no_device
