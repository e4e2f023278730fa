# clang-tidy 14 cannot parse CUDA's C++ headers, so it sees kernels through the host back end and
# leaves out backends/cuda/*.cu. A back end's other files are linted when it is the one chosen.

SOURCES := $(shell find backends bench_utils benchmarks examples kernels python reporters tests tool -type f \
                        -regex '.*\.\(c\|h\|cu\|cuh\|cpp\|hpp\)')
NEW_ALGORITHM := tests/fixtures/new_algorithm
FOR_OTHER_BACKENDS := backends/cuda/% backends/gpu/% backends/hip/% tests/cuda/% tests/hip/% \
                      $(NEW_ALGORITHM)/backends/% examples/tuning/cub_%
TIDY_SOURCES := $(filter %.c,$(BACKEND_SOURCES)) $(BACKEND_TIDY_SOURCES)
ifeq ($(BACKEND),host)
TIDY_SOURCES += $(filter-out $(FOR_OTHER_BACKENDS) python/%,$(filter %.c %.cu,$(SOURCES))) $(filter %.cpp,$(SOURCES))
endif

.PHONY: format lint
format:
	clang-format -i $(SOURCES)

lint: $(addprefix tidy/,$(TIDY_SOURCES))
	@clang-format --dry-run --Werror $(SOURCES)
	@echo "clang-format and clang-tidy found nothing."

# These are built against an installed copy. C++ warns of fields that a designated list leaves out.
AS_INSTALLED := tidy/examples/% tidy/tests/install/% tidy/tests/fixtures/release-%
$(AS_INSTALLED): INCLUDES += -I$(RUNTIME_INCLUDE)
$(AS_INSTALLED): DEVICE_INCLUDES += -I$(RUNTIME_INCLUDE) -Wno-missing-field-initializers

# These are built as a part of the tree.
tidy/$(NEW_ALGORITHM)/%: INCLUDES += -I$(NEW_ALGORITHM)/kernels/include
tidy/$(NEW_ALGORITHM)/%: DEVICE_INCLUDES += -I$(NEW_ALGORITHM)/kernels/include -I$(NEW_ALGORITHM)/kernels

# Functions with nested loops use up any budget of the analyzer, so it decides how long lint takes.
ANALYZER_NODES ?= 75000

tidy/%.c: FORCE | libraries test-libraries
	$(call announce,lint)clang-tidy --quiet $*.c -- $(C_FLAGS) $(TEST_INCLUDES) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

# Every kernel is instantiated many times over, which the deep analysis takes minutes for.
tidy/%: FORCE | libraries
	$(call announce,lint)clang-tidy --quiet $* -- $(DEVICE_FLAGS) $(BACKEND_TIDY_FLAGS) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang mode=shallow,max-nodes=5000
