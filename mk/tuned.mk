# The policies that `warpgauge tune --apply` wrote. A build for several GPUs takes the first's that
# has any, and TUNED= takes none.

TUNED ?= $(firstword $(wildcard $(patsubst %,configs/tuned/%.h,$(or $(GPU_ARCH),wave32))))
POLICIES := $(BUILD)/obj/kernels/policies.c.o

$(POLICIES) tidy/kernels/policies.c: private C_FLAGS += -Ikernels \
    -DWG_TUNED_HEADER='"$(or $(abspath $(TUNED)),/dev/null)"'
$(POLICIES): $(BUILD)/tuned.flags
$(BUILD)/tuned.flags: FORCE
	$(call remember,$(TUNED))
