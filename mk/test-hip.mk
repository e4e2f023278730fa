# What can be shown of the AMD build without an AMD GPU.

SMI_FOLDERS := $(BUILD)/tests/hip/amd_smi $(BUILD)/tests/hip/amd_smi_of_rocm_10
STAND_INS := $(BUILD)/tests/hip/libstand_in_hip.so $(BUILD)/tests/hip/librocm_smi64.so \
             $(BUILD)/tests/hip/librocprofiler-sdk-roctx.so $(SMI_FOLDERS:=/libamd_smi.so)
AMD_TESTS := $(BUILD)/tests/hip/test_amd $(BUILD)/tests/hip/test_amd_smi

$(STAND_INS): $(BUILD)/c.flags
	@mkdir -p $(@D)
	$(call announce,compile)$(COMPILE_C) -Wno-unused-parameter -shared -fPIC $(filter %.c,$^) -o $@
$(BUILD)/tests/hip/libstand_in_hip.so: tests/hip/stand_in_hip.c
$(BUILD)/tests/hip/librocm_smi64.so: tests/hip/stand_in_smi.c
$(BUILD)/tests/hip/librocprofiler-sdk-roctx.so: tests/hip/stand_in_roctx.c
$(SMI_FOLDERS:=/libamd_smi.so): tests/hip/stand_in_amd_smi.c tests/hip/amd_smi_types.h
$(BUILD)/tests/hip/amd_smi_of_rocm_10/libamd_smi.so: private C_FLAGS += -DSTAND_IN_ROCM_10

$(call objects_of,$(wildcard tests/hip/test_*.c)): | test-libraries
$(AMD_TESTS): $(BUILD)/%: $(call objects_of,%.c tests/support/program.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) -lcmocka -Wl,-rpath,'$(abspath $(DEPS))/lib'

.PHONY: check-kernels test-amd-build
check-kernels: $(call objects_of,$(NATIVE_SOURCES))
	@HIPCC='$(HIPCC)' scripts/check-amd-resources $^

test-amd-build: check-kernels test-programs $(STAND_INS) $(AMD_TESTS)
	@set -e; for folder in $(SMI_FOLDERS); do LD_LIBRARY_PATH=$$folder $(BUILD)/tests/hip/test_amd_smi; done
	@WARPGAUGE_BUILD=$(BUILD) $(BUILD)/tests/hip/test_amd
	@$(BUILD)/tests/device/test_no_device
