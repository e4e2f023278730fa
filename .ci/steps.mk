# The steps of CI. They share one pool of jobs, so no core waits for another step's last file. Two
# steps that use the same build folder run one after the other, unless both only read it. The lint
# and current-* steps wait for cuda or hip, so that their many independent jobs come last.

export WERROR := 1
START := $(shell date +%s)
done = @echo "=== $@ passed (at $$(($$(date +%s) - $(START)))s)"

STEPS := host-build tools cuda hip sanitizers tests short-suite host-lint release host-installed \
         old-cuda current-amd current-nvidia hip-on-nvidia gpu-lint python-lint python
.PHONY: all $(STEPS)
all: $(STEPS)

tools:
	.ci/install clang-format clang-tidy libbenchmark-tools python3-scipy chromium munge \
	    slurm-client slurmctld slurmd hipcc librocprim-dev librocm-smi-dev \
	    clang-22 clang-tools-22 lld-22 llvm-22
	$(done)

conda_environment = [ -d $@ ] || micromamba create -q -y -c conda-forge -p "$(CURDIR)/$(@D)" $(1)
.deps/cccl/conda-meta:
	$(call conda_environment,--no-deps cccl=3.2.0)
.deps/cuda/conda-meta: | .deps/cccl/conda-meta
	$(call conda_environment,cuda-nvcc-impl=13.0 cuda-cudart-dev=13.0 cuda-cudart-static=13.0)
.deps/cuda12/conda-meta: | .deps/cccl/conda-meta
	$(call conda_environment,cuda-nvcc-impl=12.9 cuda-cudart-dev=12.9 cuda-cudart-static=12.9 \
	    cuda-profiler-api=12.9)
.deps/cupti12/conda-meta: | .deps/cccl/conda-meta
	$(call conda_environment,--no-deps cuda-cupti-dev=12.9)
.deps/cupti13/conda-meta: | .deps/cccl/conda-meta
	$(call conda_environment,--no-deps cuda-cupti-dev=13.1 cuda-nvtx-dev=13.1)
.deps/python/conda-meta: | .deps/cccl/conda-meta
	$(call conda_environment,ruff=0.16 mypy=2.3)
.deps/python-package/conda-meta: | .deps/cccl/conda-meta
	$(call conda_environment,python=3.11 pip hatchling numpy pandas pytest mypy=2.3)

CUDA_TOOLS := .deps/cccl/conda-meta
ifeq ($(shell command -v nvcc)$(wildcard /usr/local/cuda/bin/nvcc),)
CUDA_TOOLS += .deps/cuda/conda-meta
export CUDA_HOME := $(CURDIR)/.deps/cuda
endif

# clang and nvcc allocate so much that another malloc saves an eighth of their time.
QUICKLY := LD_PRELOAD=libtcmalloc_minimal.so.4

# The emulator. The tests of kernels run with waves of 32 in one build and of 64 in the other.

HOST := $(MAKE) BACKEND=host

host-build:
	+$(HOST) all test-programs install-tests
	$(done)

tests: host-build tools
	+$(MAKE) test WAVE_WIDTHS=32
	$(done)

short-suite: host-build
	+$(MAKE) run
	$(done)

host-installed: host-build
	+$(HOST) test-installed
	$(done)

release: host-build
	+RELEASE_CFLAGS=-O2 $(HOST) test-release
	$(done)

# At AMD's wave width, which NVIDIA's sanitizers cannot try.
sanitizers: tools
	+$(HOST) SANITIZE=trap WAVE_WIDTHS=64 test
	$(done)

host-lint: host-build tools cuda
	+$(QUICKLY) $(HOST) ANALYZER_NODES=25000 lint
	$(done)

# Scripts have no suffix, so their first line tells which are Python.
PYTHON_SCRIPTS = $(shell grep -l '^.!/.*python' scripts/*)
PYTHON_TOOLS := .deps/python

python-lint: | $(PYTHON_TOOLS)/conda-meta
	$(PYTHON_TOOLS)/bin/ruff check --no-cache $(PYTHON_SCRIPTS) $$(git ls-files '*.py')
	$(PYTHON_TOOLS)/bin/mypy --strict --scripts-are-modules --cache-dir=/dev/null $(PYTHON_SCRIPTS)
	$(done)

python: host-build tools | .deps/python-package/conda-meta
	+$(HOST) PYTHON=.deps/python-package/bin/python python-tidy
	+BACKEND=host scripts/check-python-package .deps/python-package/bin/python
	$(done)

# The GPU builds. Nothing here runs their kernels, so the largest get no machine code. The current-*
# steps make that for every native kernel, and test-installed for one of each vendor's sorts.

LARGE_KERNELS := $(addprefix kernels/,sort search topk merge reduce scan)
LARGE_BASELINES := sort merge_sort segmented_sort reduce select transform scan scan_by_key merge
CUB_BASELINES := $(LARGE_BASELINES) topk search

# Other baselines call the sort with any type, so it keeps them all.
CUDA := $(QUICKLY) $(MAKE) BACKEND=cuda GPU_ARCH=sm_90 CCCL_HOME=.deps/cccl CUBFLAGS='-O0 -Ofc=max' \
        UNASSEMBLED='$(LARGE_KERNELS) $(CUB_BASELINES)' FEW_TYPES='$(filter-out sort,$(CUB_BASELINES))'
HIP := $(QUICKLY) $(MAKE) BACKEND=hip GPU_ARCH=gfx90a ROCPRIMFLAGS=-O0 \
       UNASSEMBLED='$(LARGE_KERNELS) $(LARGE_BASELINES)'

cupti_of = CUPTI_INCLUDE=.deps/cupti$(1)/targets/$(subst aarch64,sbsa,$(shell uname -m))-linux/include

cuda: | $(CUDA_TOOLS) .deps/cupti12/conda-meta .deps/cupti13/conda-meta
	+$(CUDA) test-programs
	+$(CUDA) $(call cupti_of,13) test-nvidia-build
	+$(CUDA) $(call cupti_of,12) test-cupti-layout
	+$(CUDA) test-installed
	build/cuda/tests/device/test_no_device
	build/cuda/bin/bench_sort --benchmark_list_tests >/dev/null
	CUDA_VISIBLE_DEVICES='' build/cuda/bin/bench_sort; [ $$? -eq 3 ]
	$(done)

# With the toolkit's own CUB, top-k takes its other branch. An older GPU takes other branches too.
old-cuda: | $(CUDA_TOOLS)
	+$(QUICKLY) $(MAKE) BACKEND=cuda GPU_ARCH=sm_75 BUILD=build/sm_75 \
	    $(patsubst %,build/sm_75/obj/%.cu.o,backends/cuda/baselines/topk kernels/scan/scan)
	$(done)

current-nvidia: cuda | $(CUDA_TOOLS)
	+$(QUICKLY) scripts/check-current-gpus sm_80 sm_120
	$(done)

current-amd: tools hip | .deps/cccl/conda-meta
	+$(QUICKLY) scripts/check-current-gpus gfx942 gfx1201
	$(done)

hip: tools
	+$(HIP) test-amd-build
	+$(HIP) test-installed
	$(done)

# The kernels and baselines of this build are CUDA's, so one of them will do.
hip-on-nvidia: tools | .deps/cuda12/conda-meta
	+$(QUICKLY) $(MAKE) BACKEND=hip HIP_PLATFORM=nvidia NVCC=.deps/cuda12/bin/nvcc lint \
	    $(patsubst %,build/hip-nvidia/obj/%.o,backends/hip/runtime.c backends/hip/hdp_keys.c \
	        backends/hip/stream_memory.c backends/hip/graphs.cu \
	        backends/hip/nvidia/platform.c backends/cuda/occupancy.c backends/cuda/profile.c \
	        backends/gpu/hold.cu kernels/topk/topk.cu)
	$(done)

gpu-lint: tools hip | $(CUDA_TOOLS) .deps/cupti13/conda-meta
	+$(QUICKLY) $(MAKE) BACKEND=cuda BUILD=build/lint $(call cupti_of,13) lint
	+$(QUICKLY) $(MAKE) BACKEND=hip BUILD=build/lint lint
	$(done)
