# make rivals [RIVALS_sort="a.cu b.c"] [RIVALFLAGS=...]: the benchmarks with more rows, in a folder
# of their own. See docs/rivals.md. Their objects are no part of the tree's layers, so they stay out
# of obj/.

WITH_RIVALS := $(BUILD)/rivals
rival_objects_of = $(patsubst /%,$(WITH_RIVALS)/obj/adapters/%.o,$(abspath $(1)))
own_objects_of = $(patsubst %,$(WITH_RIVALS)/obj/own/%.o,$(1))
# An adapter sees what an installed copy has. Other people's headers would not pass our warnings.
RIVAL_FLAGS = -O3 $(addprefix -I,examples/rivals $(CCCL_FOLDERS) $(PUBLIC_INCLUDES) $(RUNTIME_INCLUDE)) \
              $(RUNTIME_FLAGS) $(RIVALFLAGS)

ifneq ($(filter rivals,$(MAKECMDGOALS)),)
$(foreach variable,$(filter RIVALS_%,$(.VARIABLES)), \
    $(if $(filter $(variable:RIVALS_%=bench_%),$(BENCHMARKS)),, \
        $(error $(variable) names no benchmark: there are $(BENCHMARKS:bench_%=RIVALS_%))) \
    $(foreach file,$($(variable)),$(if $(wildcard $(file)),,$(error $(variable): there is no file $(file)))))
endif

.PHONY: rivals
rivals: $(addprefix $(WITH_RIVALS)/,$(BENCHMARKS))
	@echo "Built the benchmarks with their rivals in $(WITH_RIVALS)."

$(WITH_RIVALS)/obj/adapters/%.c.o: /%.c $(WITH_RIVALS)/rival.flags
	@mkdir -p $(@D)
	$(call announce,compile)$(CC) -std=c11 $(SANITIZERS) $(RIVAL_FLAGS) -MMD -MP -c $< -o $@

$(WITH_RIVALS)/obj/adapters/%.cu.o: /%.cu $(WITH_RIVALS)/rival.flags
	@mkdir -p $(@D)
	$(call announce,compile)$(KERNEL_COMPILER) $(RIVAL_FLAGS) -MMD -MP -MF $(@:.o=.d) -c $< -o $@

$(WITH_RIVALS)/rival.flags: FORCE
	$(call remember,$(CC) $(KERNEL_COMPILER) $(RIVAL_FLAGS))

$(WITH_RIVALS)/obj/own/%.c.o: %.c $(BUILD)/c.flags | libraries
	@mkdir -p $(@D)
	$(call announce,compile)$(COMPILE_C) -Iexamples/rivals $(RENAMES) -MMD -MP -c $< -o $@
$(WITH_RIVALS)/obj/own/benchmarks/%: private RENAMES := -Dwg_main=wg_main_with_rivals \
    -Dwg_main_with_subalgos=wg_main_with_subalgos_and_rivals

# The program $(1) is the benchmark $(2) with the objects $(3). Their list is remembered, so that a
# shorter one links anew too.
define link_with_rivals
$(1): $(call own_objects_of,benchmarks/$(2)/bench.c examples/rivals/join.c) $(3) \
      $(LIBRARY) $(WITH_RIVALS)/obj/$(notdir $(1)).list
	@mkdir -p $$(@D)
	$$(call announce,link)$$(filter-out %.list,$$(LINK))
$(WITH_RIVALS)/obj/$(notdir $(1)).list: FORCE
	$$(call remember,$(3))
endef
$(foreach name,$(BENCHMARKS:bench_%=%), \
    $(eval $(call link_with_rivals,$(WITH_RIVALS)/bench_$(name),$(name), \
                  $(call rival_objects_of,$(RIVALS_$(name))))))

# The same adapter, in its own benchmark and in another.
$(foreach name,sort merge, \
    $(eval $(call link_with_rivals,$(BUILD)/tests/rivals_in_$(name),$(name), \
                  $(call own_objects_of,tests/fixtures/rivals.c))))
test-programs: $(BUILD)/tests/rivals_in_sort $(BUILD)/tests/rivals_in_merge
tidy/tests/fixtures/rivals.c: C_FLAGS += -Iexamples/rivals

-include $(shell find $(WITH_RIVALS)/obj -name '*.d' 2>/dev/null)
