# Kernels compile as plain C++ and run on the emulator. They read arrays through wider vector types.
DEVICE_FLAGS = -x c++ -std=c++17 -fno-strict-aliasing $(WARNINGS) $(DEVICE_INCLUDES)
COMPILE_DEVICE = $(CXX) $(DEVICE_FLAGS) $(PIC) $(SANITIZERS) $(CXXFLAGS)
BACKEND_NEEDS := boost_context
BACKEND_LIBRARIES := -lboost_context -lrt
BACKEND_SOURCES := $(call sources_in,baselines host host/baselines)
BACKEND_TIDY_SOURCES := $(call sources_in,baselines)
RUNTIME_INCLUDE := backends/host/include
INCLUDES += -I$(RUNTIME_INCLUDE)
KERNEL_COMPILER = $(CXX) -x c++ -std=c++17
EXPORTS_TO_PLUGINS := -Wl,--undefined=wg_emulate_grid,--dynamic-list=mk/emulator.exports
