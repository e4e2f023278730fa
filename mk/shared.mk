# libwarpgauge.so: the objects of the static library, with only the public names.

PUBLIC_HEADERS := $(wildcard $(addsuffix /warpgauge/*.*,$(PUBLIC_INCLUDES) $(RUNTIME_INCLUDE)))

# A minor release may add fields to structs that the caller allocates, so the soname has its number.
SONAME := libwarpgauge.so.$(basename $(VERSION))
SHARED_LIBRARY := $(BUILD)/lib/libwarpgauge.so.$(VERSION)
EXPORTS := $(BUILD)/lib/exports.map

all: | $(SHARED_LIBRARY)

$(EXPORTS): $(LIBRARY) $(PUBLIC_HEADERS) scripts/list-exports
	@scripts/list-exports $(LIBRARY) $(PUBLIC_HEADERS) >$@

# What was fetched goes into the installed libraries, which then need nothing of this tree. The
# shell looks, because make may remember the folder from before the fetch.
NEEDED_LIBRARIES := yaml jansson $(BACKEND_NEEDS)
FETCHED_ARCHIVES = $(shell ls $(NEEDED_LIBRARIES:%=$(DEPS)/lib/lib%.a) 2>/dev/null)
FETCHED := $(BUILD)/lib/libfetched.a

$(FETCHED): $(LIBRARY) scripts/hide-fetched
	@AR='$(AR)' CC='$(CC)' scripts/hide-fetched $@ $(FETCHED_ARCHIVES)

# clang leaves a sanitizer's symbols for the program to define.
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME),--version-script=$(EXPORTS) \
                $(if $(SANITIZE),,-Xlinker --no-undefined)

$(SHARED_LIBRARY): $(LIBRARY) $(FETCHED) $(EXPORTS)
	$(call announce,link)$(CXX) $(SANITIZERS) $(LDFLAGS) $(SHARED_FLAGS) -o $@ \
	    -Wl,--whole-archive $< -Wl,--no-whole-archive $(FETCHED) $(LIBRARIES)
