ifeq ($(NVCC),)
$(error BACKEND=$(BACKEND) needs nvcc: put it on PATH or set CUDA_HOME)
endif

GPU_ARCH ?= $(or $(NVIDIA_ARCHS),sm_90)

# nvcc knows where its toolkit is, however it was installed.
NVCC_SETTINGS := $(subst ",,$(shell $(NVCC) --dryrun -x cu -c /dev/null 2>&1 \
                                    | sed -n 's/^.. \(INCLUDES\|LIBRARIES\)=//p'))

# An installed CCCL, or a checkout of its repository.
ifdef CCCL_HOME
CCCL_FOLDERS := $(dir $(wildcard $(addprefix $(CCCL_HOME)/,include/cccl/cub include/cub cub/cub \
                                             thrust/thrust libcudacxx/include/cuda)))
ifeq ($(CCCL_FOLDERS),)
$(error CCCL_HOME=$(CCCL_HOME) holds no CUB headers)
endif
endif

RUNTIME_INCLUDE := backends/cuda/include
RUNTIME_FLAGS := $(patsubst -I%,-isystem %,$(filter -I%,$(NVCC_SETTINGS)))
GENCODES = $(foreach arch,$(GPU_ARCH),-gencode arch=$(arch:sm_%=compute_%),code=$(arch))
KERNEL_COMPILER = $(abspath $(shell command -v $(NVCC))) -std=c++17 $(GENCODES)

INCLUDES += -Ibackends -I$(RUNTIME_INCLUDE) $(RUNTIME_FLAGS)
# One of the places where --breakdown looks for CUPTI.
CUDA_TOOLKIT := $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
C_FLAGS += -DWG_CUDA_TOOLKIT=\"$(CUDA_TOOLKIT)\"
# CUB's flags also go into device.flags, so that changing them rebuilds the baselines.
COMPILE_DEVICE = $(NVCC) -std=c++17 -O3 $(addprefix -I,$(CCCL_FOLDERS)) $(DEVICE_INCLUDES) $(GENCODES) \
    $(addprefix -Xcompiler ,$(WARNINGS) $(PIC)) $(if $(WERROR),-Werror all-warnings) $(NVCCFLAGS) \
    $(if $(is_unassembled),-fdevice-syntax-only -Xcompiler -O0) \
    $(if $(call is_among,$(FEW_TYPES)),-include backends/baselines/few_types.h) \
    $(if $(findstring /cuda/baselines/,$@)$(filter %.flags,$@),$(CUBFLAGS))
BACKEND_LIBRARIES := $(filter-out %/stubs,$(filter -L%,$(NVCC_SETTINGS))) -lcudart_static -ldl -lrt
BACKEND_SOURCES := $(call sources_in,baselines gpu cuda cuda/baselines)
BACKEND_TIDY_SOURCES := tests/device/test_streams.c $(if $(filter cuda,$(BACKEND)),$(wildcard tests/cuda/*.c))
