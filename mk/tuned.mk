# The kernels' policies, and the ranges that `warpgauge tune` searches. Both come from the policy
# headers, which kernels/policies.h describes. An algorithm's policy.h goes before its others.

POLICY_HEADERS := $(sort $(wildcard kernels/*/policy.h)) \
                  $(sort $(wildcard kernels/*/*_policy.h kernels/*/*/*policy.h))
POLICY_LIST := $(BUILD)/policies/policy_list.h
POLICIES := $(BUILD)/obj/kernels/policies.c.o
RANGES_WRITER := $(BUILD)/policies/write_ranges
POLICY_USERS := $(POLICIES) $(RANGES_WRITER) tidy/kernels/policies.c tidy/kernels/write_ranges.c \
                $(BUILD)/obj/tool/tuning/policy_layout.c.o tidy/tool/tuning/policy_layout.c

# Prints $(2) for each header that defines the macro $(1)KERNEL. In it, \1 is the header and \2 KERNEL.
for_each_definition = grep -H '^.define $(1)' $(POLICY_HEADERS) \
    | sed 's|^kernels/\([^:]*\):.define $(1)\([A-Za-z0-9_]*\).*| $(2)|' | tr -d '\n'

$(POLICY_LIST): $(POLICY_HEADERS) $(BUILD)/policies/headers.flags mk/tuned.mk
	@{ printf '#include "%s"\n' $(POLICY_HEADERS:kernels/%=%); \
	   printf '#define WG_FOR_EACH_POLICY(X, argument)'; \
	   $(call for_each_definition,WG_FIELDS_OF_,X(\2, argument)); \
	   printf '\n#define WG_FOR_EACH_TUNED_POLICY(X)'; \
	   $(call for_each_definition,WG_TUNING_OF_,X(\2, "\1")); echo; } >$@
$(BUILD)/policies/headers.flags: FORCE
	$(call remember,$(POLICY_HEADERS))

$(POLICY_USERS): $(POLICY_LIST)
$(POLICY_USERS): private C_FLAGS += -Ikernels -I$(dir $(POLICY_LIST))

# The values that `warpgauge tune --apply` wrote. A build for several GPUs takes the first's that
# has any, and TUNED= takes none.
TUNED ?= $(firstword $(wildcard $(patsubst %,configs/tuned/%.h,$(or $(GPU_ARCH),wave32))))

$(POLICIES) tidy/kernels/policies.c: private C_FLAGS += \
    -DWG_TUNED_HEADER='"$(or $(abspath $(TUNED)),/dev/null)"'
$(POLICIES): $(BUILD)/tuned.flags
$(BUILD)/tuned.flags: FORCE
	$(call remember,$(TUNED))

# A file of ranges for each benchmark that a header names.
RANGES := $(sort $(shell sed -n 's|.*\.benchmark = "\([^"]*\)".*|configs/tuning/\1.yaml|p' \
                             $(POLICY_HEADERS) </dev/null))

all install test-programs $(BUILD)/bin/warpgauge: | $(RANGES)

# All builds share these files, so each is replaced in one step. One that make did not write stays.
$(RANGES): configs/tuning/%.yaml: $(RANGES_WRITER)
	@if [ -e $@ ] && ! grep -qF '# make writes $(@F) ' $@; then \
	    echo "Keeping your own $@. Delete it to get the ranges of the policy headers." >&2; \
	else mkdir -p $(@D) && $< $* >$@.$$$$ && mv $@.$$$$ $@; fi

# Also deletes what make once wrote for an algorithm that is gone, and nothing of a user's.
$(RANGES_WRITER): kernels/write_ranges.c kernels/policies.h
	@for file in configs/tuning/*.yaml; do \
	    case ' $(RANGES) ' in *" $$file "*) continue;; esac; \
	    ! grep -qsF "# make writes $${file##*/} " "$$file" || rm "$$file"; done
	$(call announce,compile)$(CC) $(C_FLAGS) $< -o $@
