GPU_ARCH ?= $(or $(AMD_ARCHS),gfx90a)

# ROCm 5's rocPRIM is tuned for a GPU only if this macro names it, so only in a build for one GPU.
ROCPRIM_ARCH := $(if $(word 2,$(GPU_ARCH)),,$(filter gfx908 gfx90a gfx1030,$(GPU_ARCH)))
ROCPRIM_TUNING := $(patsubst gfx%,-DROCPRIM_TARGET_ARCH=%,$(ROCPRIM_ARCH:gfx90a=gfx910))

HIP_MAJOR := $(shell sed -n 's/^.define HIP_VERSION_MAJOR //p' $(or $(ROCM),/usr)/include/hip/hip_version.h)
# A clang that is called directly would take a .cu file for CUDA.
AS_HIP := $(if $(findstring clang,$(notdir $(HIPCC))), -x hip $(ROCM:%=--rocm-path=%))

# - Kernels read arrays through other types, which strict aliasing forbids.
# - Hoisting values out of their long loops (LICM) would spill scalar registers.
# - ROCm 5's clang crashes on a one-bit multiplication that loop strength reduction (LSR) can make.
KERNEL_FLAGS := -fno-strict-aliasing -mllvm -disable-machine-licm \
                $(if $(filter 5,$(HIP_MAJOR)),-mllvm -disable-lsr)

RUNTIME_INCLUDE := backends/hip/include
RUNTIME_FLAGS := $(ROCM:%=-isystem %/include) -D__HIP_PLATFORM_AMD__
KERNEL_COMPILER = env HIP_PLATFORM=amd $(abspath $(shell command -v $(HIPCC)))$(AS_HIP) -std=c++17 \
    $(addprefix --offload-arch=,$(GPU_ARCH))

INCLUDES += -Ibackends -I$(RUNTIME_INCLUDE) -D__HIP_PLATFORM_AMD__
DEVICE_FLAGS = -std=c++17 -O3 -fPIC $(WARNINGS) $(DEVICE_INCLUDES)
# Without HIP_PLATFORM, hipcc compiles for NVIDIA on some machines that have nvcc.
# rocPRIM's flags also go into device.flags, so that changing them rebuilds the baselines.
COMPILE_DEVICE = HIP_PLATFORM=amd $(HIPCC)$(AS_HIP) $(addprefix --offload-arch=,$(GPU_ARCH)) \
    $(DEVICE_FLAGS) \
    $(if $(findstring /hip/baselines/,$@)$(filter %.flags,$@),$(ROCPRIM_TUNING) $(ROCPRIMFLAGS),$(KERNEL_FLAGS)) \
    $(if $(is_unassembled),-O0 -fgpu-rdc) $(HIPCCFLAGS)
# Such an object refers to machine code that only hipcc's linker would make.
AFTER_COMPILING = $(if $(is_unassembled),&& objcopy --weaken-symbol=__hip_fatbin $@)
BACKEND_LIBRARIES := $(foreach root,$(ROCM),-L$(root)/lib -Wl,-rpath,$(root)/lib) -lamdhip64 -ldl
BACKEND_SOURCES := $(call sources_in,baselines gpu hip hip/amd hip/baselines)

BACKEND_TIDY_SOURCES := $(filter %.cu,$(call sources_in,gpu hip/amd hip/baselines)) \
                        $(wildcard tests/hip/*.c) tests/device/test_streams.c
BACKEND_TIDY_FLAGS := -x hip --cuda-host-only --offload-arch=gfx90a -nogpulib --rocm-path=$(or $(ROCM),/usr)
tidy/backends/hip/baselines/%: BACKEND_TIDY_FLAGS += -include backends/baselines/few_types.h
tidy/tests/hip/%: C_FLAGS += -Wno-unused-parameter
