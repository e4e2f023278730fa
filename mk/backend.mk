# Picks the back end that this machine can run, unless BACKEND names one.

NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc))
NVIDIA_ARCHS := $(sort $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
                               | sed -n 's/^\([0-9]*\)\.\([0-9]\)$$/sm_\1\2/p'))

ifdef BACKEND
BACKEND_REASON := as BACKEND asked
else ifeq ($(NVIDIA_ARCHS),)
BACKEND := host
BACKEND_REASON := no NVIDIA GPU was found, so kernels are emulated
else ifeq ($(NVCC),)
BACKEND := host
BACKEND_REASON := there is an NVIDIA GPU but no nvcc, so kernels are emulated; set CUDA_HOME
else
BACKEND := cuda
BACKEND_REASON := found $(NVIDIA_ARCHS)
endif

ifeq ($(filter cuda host,$(BACKEND)),)
$(error There is no back end '$(BACKEND)': use BACKEND=cuda or BACKEND=host)
endif
