# Tests of kernels as users write them. A GPU build has those that its compiler knows the functions of.

OWN_KERNEL_TESTS := $(addprefix $(BUILD)/tests/own_kernels/test_,common_kernels \
    $(if $(filter hip,$(BUILD_NAME)),,cuda_functions) $(if $(filter host,$(BACKEND)),mistakes))

$(call objects_of,$(wildcard tests/own_kernels/*.cu)): | test-libraries
$(BUILD)/obj/tests/own_kernels/% tidy/tests/own_kernels/%: private DEVICE_INCLUDES += -I. -I$(RUNTIME_INCLUDE)

$(OWN_KERNEL_TESTS): $(BUILD)/%: $(call objects_of,%.cu $(addprefix tests/support/,device.c keys.c)) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) -lcmocka -Wl,-rpath,'$(abspath $(DEPS))/lib'

test-programs: $(OWN_KERNEL_TESTS)
test-this-build: $(foreach width,$(WAVE_WIDTHS),$(OWN_KERNEL_TESTS:=.wave-$(width).log))
