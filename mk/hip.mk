ifeq ($(HIPCC),)
$(error BACKEND=hip needs hipcc or amdclang++: put it on PATH or set ROCM_PATH. docs/amd.md lists the packages)
endif
ifeq ($(filter amd nvidia,$(HIP_PLATFORM)),)
$(error There is no HIP platform '$(HIP_PLATFORM)': use HIP_PLATFORM=amd or HIP_PLATFORM=nvidia)
endif

# hipconfig lies beside hipcc. amdclang++ may also be called in ROCm's llvm/bin or lib/llvm/bin.
HIPCONFIG := $(firstword $(wildcard $(addprefix $(dir $(shell command -v $(HIPCC))), \
                                                hipconfig ../../bin/hipconfig ../../../bin/hipconfig)))
# /usr is left out: naming a folder that the compiler searches anyway would change its order.
ROCM := $(filter-out /usr,$(abspath $(or $(ROCM_PATH),$(if $(HIPCONFIG),$(shell $(HIPCONFIG) --rocmpath)))))
INCLUDES += $(ROCM:%=-isystem %/include)
DEVICE_INCLUDES += $(ROCM:%=-isystem %/include)

include mk/hip-$(HIP_PLATFORM).mk
