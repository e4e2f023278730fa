# What can be shown of the CUDA build without an NVIDIA GPU. It needs the headers of CUPTI and NVTX.

CUPTI_INCLUDE ?= $(CUDA_TOOLKIT)/extras/CUPTI/include
STAND_IN_FLAGS = -Wno-unused-parameter -isystem $(CUPTI_INCLUDE)
CUDA_MAJOR = $(shell $(NVCC) --version | sed -n 's/.*release \([0-9]*\).*/\1/p')
tidy/tests/cuda/%: C_FLAGS += $(STAND_IN_FLAGS)

# The stand-ins for the tools find that for the runtime in the program.
$(BUILD)/tests/cuda/libstand_in_%.so: tests/cuda/stand_in_%.c $(wildcard tests/cuda/*.h) $(BUILD)/c.flags
	@mkdir -p $(@D)
	$(call announce,compile)$(COMPILE_C) $(STAND_IN_FLAGS) -shared -fPIC $< -o $@

$(call objects_of,tests/cuda/stand_in_runtime.c): private C_FLAGS += $(STAND_IN_FLAGS)
$(BUILD)/tests/cuda/bench_stages: private LIBRARIES := $(filter-out -lcudart_static,$(LIBRARIES))
$(BUILD)/tests/cuda/bench_stages: $(call objects_of,tests/cuda/bench_stages.cu tests/cuda/stand_in_runtime.c) \
                                  $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) -rdynamic

$(call objects_of,tests/cuda/test_nvidia.c): | test-libraries
$(BUILD)/tests/cuda/test_nvidia: $(call objects_of,tests/cuda/test_nvidia.c tests/support/program.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) -lcmocka -Wl,-rpath,'$(abspath $(DEPS))/lib'

# What ptxas says of the native kernels, for one GPU at a time.
define report_rule
$(BUILD)/obj/%.$(1).report: private GENCODES := -arch=$(1)
$(BUILD)/obj/%.$(1).report: % $(BUILD)/device.flags
	@mkdir -p $$(@D)
	$$(call announce,compile)$$(COMPILE_DEVICE) --resource-usage -MMD -MP -MT $$@ -MF $$@.d \
	    -cubin $$< -o /dev/null 2>$$@ || { cat $$@ >&2; false; }
endef
$(foreach arch,$(GPU_ARCH),$(eval $(call report_rule,$(arch))))

.PHONY: check-kernels
check-kernels: $(foreach arch,$(GPU_ARCH),$(NATIVE_SOURCES:%=$(BUILD)/obj/%.$(arch).report))
	@scripts/check-nvidia-resources $^

.PHONY: test-cupti-layout test-nvidia-build
test-cupti-layout:
	@$(CC) $(STAND_IN_FLAGS) $(C_FLAGS) -fsyntax-only tests/cuda/cupti_layout.c

test-nvidia-build: test-cupti-layout $(addprefix $(BUILD)/tests/cuda/,bench_stages test_nvidia \
                       libstand_in_cupti.so libstand_in_nvml.so libstand_in_nsight.so)
	@ln -sf libstand_in_cupti.so $(BUILD)/tests/cuda/libcupti.so.$(CUDA_MAJOR)
	@ln -sf libstand_in_nvml.so $(BUILD)/tests/cuda/libnvidia-ml.so.1
	@WARPGAUGE_BUILD=$(BUILD) $(BUILD)/tests/cuda/test_nvidia
