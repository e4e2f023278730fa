# Builds the examples against an installed warpgauge, for whichever back end that has.
# If pkg-config cannot find it: export PKG_CONFIG_PATH=PREFIX/lib/pkgconfig

ifneq ($(shell pkg-config --exists warpgauge && echo found),found)
$(error pkg-config finds no warpgauge: install it, and put PREFIX/lib/pkgconfig on PKG_CONFIG_PATH)
endif

KERNEL_COMPILER := $(shell pkg-config --variable=kernel_compiler warpgauge)
PLUGIN_FLAGS := $(shell pkg-config --variable=plugin_flags warpgauge)
WARPGAUGE := $(shell pkg-config --cflags --libs warpgauge)
CFLAGS ?= -O2
KERNELFLAGS ?= -O2

all: $(basename $(wildcard bench_*.cu)) plugin_scan.so sort_and_search

%: %.cu
	$(KERNEL_COMPILER) $(KERNELFLAGS) $< $(WARPGAUGE) -o $@

%.so: %.cu
	$(KERNEL_COMPILER) $(KERNELFLAGS) $(PLUGIN_FLAGS) $< $(WARPGAUGE) -o $@

sort_and_search: sort_and_search.c gpu.h
	$(CC) -std=c11 $(CFLAGS) $< $(WARPGAUGE) -o $@
