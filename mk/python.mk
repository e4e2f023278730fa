# make python-package [PYTHON=python3] [PYTHON_STAGE=folder]: what `pip install .` puts in a wheel.
# No other target needs Python.

PYTHON ?= python3
PYTHON_STAGE ?= $(BUILD)/python
PYTHON_MODULE := $(BUILD)/lib/_native.abi3.so
PYTHON_SOURCES := $(wildcard python/native/*.c python/native/*.cu)
PYTHON_OBJECTS := $(call objects_of,$(PYTHON_SOURCES))
PYTHON_HEADERS = $(shell "$(PYTHON)" -c 'import sysconfig; print(sysconfig.get_path("include"))')

$(PYTHON_OBJECTS) $(PYTHON_SOURCES:%=tidy/%): private C_FLAGS += -isystem "$(PYTHON_HEADERS)"
$(PYTHON_OBJECTS) $(PYTHON_SOURCES:%=tidy/%): private DEVICE_INCLUDES += -I$(RUNTIME_INCLUDE)

# Only the entry point is exported, so a static CUDA runtime in here never meets PyTorch's. A
# RUNPATH would hide the interpreter's RPATH, and load an older libstdc++ than conda's PyTorch needs.
$(PYTHON_MODULE): $(PYTHON_OBJECTS) $(SHARED_LIBRARY) python/native/exports.map
	$(call announce,link)$(CXX) $(SANITIZERS) $(LDFLAGS) -shared -o $@ $(filter-out %.map,$^) \
	    -Wl,--version-script=python/native/exports.map,-rpath,'$$ORIGIN/prefix/lib' \
	    -Wl,--disable-new-dtags,--as-needed -L$(DEPS)/lib $(BACKEND_LIBRARIES) -pthread

.PHONY: python-package python-tidy
python-package: export PYTHON_STAGE := $(PYTHON_STAGE)
python-package: $(PYTHON_MODULE) $(INSTALLED_PROGRAMS) | $(RANGES)
	@set -e; package=$$PYTHON_STAGE/warpgauge; prefix=$$package/prefix; \
	mkdir -p "$$prefix/bin" "$$prefix/lib" "$$prefix/share/warpgauge"; \
	cp -f python/warpgauge/*.py* python/warpgauge/py.typed $(PYTHON_MODULE) "$$package"; \
	cp -f $(INSTALLED_PROGRAMS) "$$prefix/bin"; \
	cp -f $(SHARED_LIBRARY) "$$prefix/lib/$(SONAME)"; \
	cp -RL --parents $(DATA_FILES) "$$prefix/share/warpgauge"
	@echo "Built the Python package for the $(BACKEND) back end ($(BACKEND_REASON))."

# `make lint` leaves these out, since they need the headers of Python.
python-tidy: $(PYTHON_SOURCES:%=tidy/%)
