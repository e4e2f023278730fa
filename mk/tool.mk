# The `warpgauge` command. It takes only plain host code from the library, and needs no GPU runtime.

TOOL_INCLUDES := -Itool
TOOL_LIBRARY := $(BUILD)/lib/libwarpgauge-tool.a
TOOL_LIBRARIES := -L$(DEPS)/lib -lsqlite3 -lz -lyaml -ljansson -lm -ldl -pthread
EMBEDDED := $(patsubst %,$(BUILD)/embedded/%.c,$(wildcard $(addprefix tool/*/*.,sql sh html css js c.in)))

$(BUILD)/obj/tool/%: private C_FLAGS += $(TOOL_INCLUDES)

# An installed copy shares its folder with other programs, so `doctor` has to know which are ours.
DOCTOR := $(call objects_of,tool/commands/doctor.c)
$(DOCTOR) tidy/tool/commands/doctor.c: private C_FLAGS += -DWG_SHIPPED_BENCHMARKS='"$(sort $(BENCHMARKS))"'
$(DOCTOR): $(BUILD)/benchmarks.flags
$(BUILD)/benchmarks.flags: FORCE
	$(call remember,$(sort $(BENCHMARKS)))

$(BUILD)/bin/warpgauge: $(call objects_of,tool/main.c) $(TOOL_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(call announce,link)$(CC) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBRARIES)

$(TOOL_LIBRARY): $(call objects_of,$(wildcard tool/*/*.c) $(EMBEDDED))
	$(pack)

# tool/views/page.css becomes the string wg_page_css.
$(BUILD)/embedded/%.c: %
	@mkdir -p $(@D)
	@{ echo 'const char wg_$(subst .,_,$(<F))[] = {'; \
	   od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g"; echo '0};'; } > $@
