ifeq ($(HIPCC),)
$(error BACKEND=hip needs hipcc: put it on PATH or set ROCM_PATH. docs/amd.md lists the packages)
endif
ifeq ($(filter amd nvidia,$(HIP_PLATFORM)),)
$(error There is no HIP platform '$(HIP_PLATFORM)': use HIP_PLATFORM=amd or HIP_PLATFORM=nvidia)
endif

HIPCONFIG := $(dir $(shell command -v $(HIPCC)))hipconfig
# Naming a compiler's own folders would change the order in which it searches them.
ROCM := $(filter-out /usr,$(shell $(HIPCONFIG) --rocmpath))
INCLUDES += $(ROCM:%=-isystem %/include)

include mk/hip-$(HIP_PLATFORM).mk
