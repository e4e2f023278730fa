# Picks the back end that this machine can run, unless BACKEND names one.

NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc))
NVIDIA_ARCHS := $(sort $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
                               | sed -n 's/^\([0-9]*\)\.\([0-9]\)$$/sm_\1\2/p'))

rocm_tool = $(firstword $(wildcard $(ROCM_PATH:%=%/bin/$(1))) $(shell command -v $(1)) \
                        $(wildcard /opt/rocm/bin/$(1)))
HIPCC ?= $(or $(call rocm_tool,hipcc),$(call rocm_tool,amdclang++))
AMD_ARCHS := $(sort $(shell $(or $(call rocm_tool,rocminfo),true) 2>/dev/null \
                            | sed -n 's/^ *Name: *\(gfx[0-9a-f]*\) *$$/\1/p'))

ifdef BACKEND
BACKEND_REASON := as BACKEND asked
else ifneq ($(and $(NVIDIA_ARCHS),$(NVCC)),)
BACKEND := cuda
BACKEND_REASON := found $(NVIDIA_ARCHS)
else ifneq ($(and $(AMD_ARCHS),$(HIPCC)),)
BACKEND := hip
BACKEND_REASON := found $(AMD_ARCHS)
else ifneq ($(NVIDIA_ARCHS),)
BACKEND := host
BACKEND_REASON := there is an NVIDIA GPU but no nvcc, so kernels are emulated; set CUDA_HOME
else ifneq ($(AMD_ARCHS),)
BACKEND := host
BACKEND_REASON := there is an AMD GPU but no hipcc, so kernels are emulated; set ROCM_PATH
else
BACKEND := host
BACKEND_REASON := nvidia-smi and rocminfo show no GPU, so kernels are emulated
endif

ifeq ($(filter cuda hip host,$(BACKEND)),)
$(error There is no back end '$(BACKEND)': use BACKEND=cuda, BACKEND=hip or BACKEND=host)
endif

HIP_PLATFORM ?= amd
BUILD_NAME := $(patsubst hip-amd,hip,$(BACKEND:hip=hip-$(HIP_PLATFORM)))

NATIVE_SOURCES := $(wildcard kernels/*/*.cu)
sources_in = $(wildcard $(foreach folder,$(1),$(addprefix backends/$(folder)/*.,cu cpp c)))
