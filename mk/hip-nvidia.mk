# HIP's runtime calls on an NVIDIA GPU. rocPRIM does not run there, so the baselines are CUB's.

include mk/cuda.mk

PLATFORM_FLAGS := -D__HIP_PLATFORM_NVIDIA__ -include backends/hip/nvidia/removed_textures.h
INCLUDES += $(PLATFORM_FLAGS)
DEVICE_INCLUDES += $(PLATFORM_FLAGS)
BACKEND_SOURCES := $(call sources_in,baselines gpu hip hip/nvidia) \
                   $(filter-out %/runtime.c %/stream_memory.c,$(call sources_in,cuda cuda/baselines))
