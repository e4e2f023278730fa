# make [BACKEND=cuda|hip|host] [GPU_ARCH="sm_80 sm_90"] [CCCL_HOME=dir] [SANITIZE=1] [TARGET]
# Targets: all, run, test, install, uninstall, dist, lint, format, clean. See docs/building.md.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

include mk/backend.mk

BUILD := build/$(BUILD_NAME)$(if $(SANITIZE),-sanitize)
DEPS := .deps
VERSION := $(shell sed -n 's/.* WG_VERSION "\(.*\)"/\1/p' bench_utils/include/warpgauge/version.h)
LIBRARY := $(BUILD)/lib/libwarpgauge.a

# CI sets WERROR=1. A user's newer compiler may find new warnings, which should not stop them.
WARNINGS := -Wall -Wextra -Wconversion -Wshadow $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all -g1)
# UBSan's messages are megabytes of data, which every process loads and searches for leaks. Without
# them a check traps, and ASan says where. With 2, it does not let cmocka take the signal.
ifeq ($(SANITIZE),trap)
SANITIZERS += -fsanitize-undefined-trap-on-error
export ASAN_OPTIONS := handle_sigill=2:handle_sigtrap=2:$(ASAN_OPTIONS)
endif
# The static and the shared library are made of the same objects.
PIC := -fPIC -fno-semantic-interposition
CFLAGS ?= $(if $(SANITIZE),-O1,-O2)
CXXFLAGS ?= $(CFLAGS)
PUBLIC_INCLUDES := kernels/include backends/include bench_utils/include
INCLUDES := $(PUBLIC_INCLUDES:%=-I%) -isystem $(DEPS)/include
DEVICE_INCLUDES := $(INCLUDES) -Ikernels -Ibench_utils -Ibackends -Ibackends/$(BACKEND)
C_FLAGS = -std=c11 -D_GNU_SOURCE $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes $(INCLUDES) \
          -I. -Ibench_utils
LIBRARIES = -L$(DEPS)/lib -lyaml -ljansson $(BACKEND_LIBRARIES) -lm -ldl -pthread

# UNASSEMBLED names baselines, and folders such as kernels/sort, whose kernels are checked but get no
# machine code. That takes a fraction of the time, for a build that is only to be compiled and linked.
is_among = $(strip $(foreach name,$(1), \
    $(filter %/baselines/$(name).cu.o $(BUILD)/obj/$(name)/%.cu.o,$@)))
is_unassembled = $(call is_among,$(UNASSEMBLED))

include mk/$(BACKEND).mk

objects_of = $(patsubst %,$(BUILD)/obj/%.o,$(1))
LIBRARY_SOURCES := $(BACKEND_SOURCES) backends/clock.c \
    $(wildcard kernels/policies.c kernels/*/*.c kernels/*/*.cu bench_utils/*.c bench_utils/*/*.c \
               bench_utils/*/*.cu reporters/*.c benchmarks/*/*.cu)
BENCHMARKS := $(patsubst benchmarks/%/bench.c,bench_%,$(wildcard benchmarks/*/bench.c))
PROGRAMS := $(BENCHMARKS) warpgauge

.PHONY: all run clean FORCE
all: $(addprefix $(BUILD)/bin/,$(PROGRAMS))
ifndef SANITIZE
	@ln -sf $^ .
endif
	@echo "Built the $(BACKEND) back end in $(BUILD)/bin ($(BACKEND_REASON))$(TUNED:%=, tuned by %)."

run: all
	@set -e; for program in $(BENCHMARKS); do \
	    echo; echo "$$program"; $(BUILD)/bin/$$program --config configs/short.yaml; done

clean:
	rm -rf build $(PROGRAMS) $$(grep -ls '^# make writes ' $(RANGES) /dev/null)

$(BUILD)/bin/bench_%: $(BUILD)/obj/benchmarks/%/bench.c.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(LINK) $(EXPORTS_TO_PLUGINS)

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES) $(BUILD)/revision.c)
	$(pack)

$(BUILD)/obj/%.c.o: %.c $(BUILD)/c.flags | libraries
	@mkdir -p $(@D)
	$(call announce,compile)$(COMPILE_C) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: % $(BUILD)/device.flags | libraries
	@mkdir -p $(@D)
	$(call announce,compile)$(COMPILE_DEVICE) -MMD -MP -MF $(@:.o=.d) -c $< -o $@ $(AFTER_COMPILING)

COMPILE_C = $(CC) $(C_FLAGS) $(PIC) $(SANITIZERS) $(CFLAGS)
LINK = $(CXX) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)
pack = $(call announce,pack)mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^
announce = $(if $(V),,@echo "  $(1) $(@:$(BUILD)/obj/%.o=%)" && )

# Rewritten only when they change, so that they rebuild what depends on them and no more.
remember = @mkdir -p $(@D) && echo '$(1)' | cmp -s - $@ || echo '$(1)' > $@
# git refuses another user's checkout, so root installs what was built under its revision.
REVISION ?= $(shell exec 2>/dev/null; test -e .git && { git describe --always --dirty --abbrev=12 \
                    || cut -d'"' -f2 $(BUILD)/revision.c; } || cat .revision || echo unknown)
$(BUILD)/revision.c: FORCE
	$(call remember,const char wg_revision[] = "$(REVISION)";)
$(BUILD)/c.flags: FORCE
	$(call remember,$(COMPILE_C))
$(BUILD)/device.flags: FORCE
	$(call remember,$(COMPILE_DEVICE) $(UNASSEMBLED) / $(FEW_TYPES))

.PHONY: libraries
libraries:
	@CC='$(CC)' CXX='$(CXX)' scripts/fetch-libraries $(DEPS) yaml jansson sqlite3 z $(BACKEND_NEEDS)

include mk/shared.mk
include mk/tuned.mk
include mk/tool.mk
include mk/test.mk
-include mk/test-$(BUILD_NAME).mk
include mk/test-own-kernels.mk
include mk/lint.mk
include mk/install.mk
include mk/python.mk
include mk/dist.mk
include mk/test-install.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
