# A user's kernel, whose name the emulator has to find. Its object is no part of the tree's layers,
# so it stays out of obj/.

$(BUILD)/tests/bench_reverse.o: examples/bench_reverse.cu $(BUILD)/device.flags \
                                $(wildcard $(addsuffix /warpgauge/*.h,$(PUBLIC_INCLUDES) $(RUNTIME_INCLUDE)))
	@mkdir -p $(@D)
	$(call announce,compile)$(COMPILE_DEVICE) -I$(RUNTIME_INCLUDE) -Wno-missing-field-initializers -c $< -o $@

$(BUILD)/tests/bench_reverse: $(BUILD)/tests/bench_reverse.o $(LIBRARY)
	$(call announce,link)$(LINK)

test-programs: $(BUILD)/tests/bench_reverse

$(call objects_of,tests/fixtures/bench_typed.cpp) tidy/tests/fixtures/bench_typed.cpp: \
    private DEVICE_INCLUDES += -I$(RUNTIME_INCLUDE)
$(BUILD)/tests/bench_typed: $(call objects_of,tests/fixtures/bench_typed.cpp) $(LIBRARY)
	$(call announce,link)$(LINK)

test-programs: $(BUILD)/tests/bench_typed
