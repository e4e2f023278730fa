# make install [PREFIX=/usr/local] [DESTDIR=folder], and make uninstall.

PREFIX ?= /usr/local

# These keep their paths, under share/warpgauge/ and share/doc/warpgauge/.
DATA_FILES += configs kernels/rules.h kernels/policies.h $(POLICY_HEADERS)
DOC_FILES += README.md $(wildcard docs/* examples/Makefile examples/nightly/* examples/tuning/* tool/history/*.sql \
                                  $(addprefix examples/*.,c cpp cu h txt yaml) examples/python/*.py examples/python/*.yaml)

INSTALLED_PROGRAMS := $(addprefix $(BUILD)/bin/,$(PROGRAMS))

absolute_paths = $(foreach flag,$(1),$(if $(filter -L%,$(flag)),-L$(abspath $(flag:-L%=%)), \
                                          $(if $(filter -%,$(flag)),$(flag),$(abspath $(flag)))))
# nvcc takes no -pthread.
USER_LIBRARIES = $(filter-out -L$(DEPS)/lib $(FETCHED_ARCHIVES:$(DEPS)/lib/lib%.a=-l%), \
                              $(LIBRARIES:-pthread=-lpthread)) -lstdc++ $(SANITIZERS)

# The kernels need none of these, and the shared library brings its own.
HARNESS_LIBRARIES := -lyaml -ljansson
KERNEL_LIBRARIES = $(filter-out $(HARNESS_LIBRARIES),$(USER_LIBRARIES))

KERNEL_PIC = $(if $(GENCODES),-Xcompiler=)-fPIC

# The package $(1) links the libraries $(2).
define pkg_config_file
prefix=$${pcfiledir}/../..
datadir=$${prefix}/share/warpgauge
backend=$(BACKEND)
kernel_compiler=$(strip $(KERNEL_COMPILER))
plugin_flags=-shared $(KERNEL_PIC)

Name: $(1)
Description: A harness for GPU benchmarks, and kernels for sort, scan, search and other primitives
Version: $(VERSION)
Cflags: -I$${prefix}/include $(strip $(call absolute_paths,$(RUNTIME_FLAGS)))
Libs: -L$${prefix}/lib $(strip $(call absolute_paths,$(2)))
endef

# With this one, `warpgauge tune` builds a source against the tree.
TREE_PC := $(BUILD)/lib/pkgconfig/warpgauge.pc
TREE_INCLUDES := $(addprefix -I$${prefix}/../../,$(PUBLIC_INCLUDES) $(RUNTIME_INCLUDE))
TREE_LIBRARIES = -lwarpgauge $(LIBRARIES:-pthread=-lpthread) -lstdc++ $(SANITIZERS)
$(TREE_PC): private export TEXT = \
    $(subst -I$${prefix}/include,$(TREE_INCLUDES),$(call pkg_config_file,warpgauge,$(TREE_LIBRARIES)))
$(BUILD)/bin/warpgauge: | $(TREE_PC)
$(TREE_PC): $(BUILD)/device.flags mk/install.mk
	@mkdir -p $(@D) && printf '%s\n' "$$TEXT" >$@

# What the files in mk/cmake/ need to know of this build.
define CMAKE_BUILD_FILE
set(warpgauge_BACKEND $(BACKEND))
set(warpgauge_KERNEL_COMPILER $(strip $(KERNEL_COMPILER)))
set(_warpgauge_version $(VERSION))
set(_warpgauge_soname $(SONAME))
set(_warpgauge_pic $(KERNEL_PIC))
set(_warpgauge_includes "$${_warpgauge_prefix}/include" $(abspath $(filter-out -%,$(RUNTIME_FLAGS))))
set(_warpgauge_definitions $(patsubst -D%,%,$(filter -D%,$(RUNTIME_FLAGS))))
set(_warpgauge_kernel_libraries $(strip $(call absolute_paths,$(KERNEL_LIBRARIES))))
set(_warpgauge_harness_libraries $(strip $(call absolute_paths,$(USER_LIBRARIES))))
endef

.PHONY: install uninstall
# Through the environment, so that a path may hold spaces and quotes.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
# -lwarpgauge finds the shared library first, so the static one has a second name.
install: private export STATIC_PC = $(call pkg_config_file,warpgauge,-lwarpgauge_static $(USER_LIBRARIES))
install: private export SHARED_PC = $(call pkg_config_file,warpgauge-shared,-lwarpgauge $(KERNEL_LIBRARIES))
install: private export CMAKE_BUILD_TEXT = $(CMAKE_BUILD_FILE)

# Staged outside the tree, so that `sudo make install` leaves nothing of root's in it.
install: $(INSTALLED_PROGRAMS) $(LIBRARY) $(FETCHED) $(SHARED_LIBRARY)
	@set -e; stage=$$(mktemp -d); trap 'rm -rf "$$stage"' EXIT; \
	into() { mkdir -p "$$stage/$$1" && echo "$$stage/$$1"; }; \
	cp $(INSTALLED_PROGRAMS) "$$(into bin)"; \
	cp $(PUBLIC_HEADERS) "$$(into include/warpgauge)"; \
	cp -RL --parents $(DATA_FILES) "$$(into share/warpgauge)"; \
	cp --parents $(DOC_FILES) "$$(into share/doc/warpgauge)"; \
	AR='$(AR)' scripts/seal-library "$$(into lib)/libwarpgauge.a" $(LIBRARY) $(FETCHED); \
	cp $(SHARED_LIBRARY) "$$stage/lib"; \
	ln -s $(notdir $(SHARED_LIBRARY)) "$$stage/lib/$(SONAME)"; \
	ln -s $(SONAME) "$$stage/lib/libwarpgauge.so"; \
	ln -s libwarpgauge.a "$$stage/lib/libwarpgauge_static.a"; \
	printf '%s\n' "$$STATIC_PC" >"$$(into lib/pkgconfig)/warpgauge.pc"; \
	printf '%s\n' "$$SHARED_PC" >"$$stage/lib/pkgconfig/warpgauge-shared.pc"; \
	cp mk/cmake/*.cmake "$$(into lib/cmake/warpgauge)"; \
	printf '%s\n' "$$CMAKE_BUILD_TEXT" >"$$stage/lib/cmake/warpgauge/warpgauge-build.cmake"; \
	for program in $(PROGRAMS); do \
	    scripts/write-man-page $(BUILD)/bin/$$program >"$$(into share/man/man1)/$$program.1"; \
	    { cat scripts/completion.bash; echo "complete -F _warpgauge $$program"; } \
	        >"$$(into share/bash-completion/completions)/$$program"; \
	done; \
	scripts/update-prefix "$$stage"
	@echo "Installed the $(BACKEND) back end in $$DESTDIR$$PREFIX ($(BACKEND_REASON))."

uninstall:
	@scripts/update-prefix
	@echo "Removed warpgauge from $$DESTDIR$$PREFIX."
