# Builds the examples against an installed warpgauge, for whichever back end that has.
# If pkg-config cannot find it: export PKG_CONFIG_PATH=PREFIX/lib/pkgconfig

ifneq ($(shell pkg-config --exists warpgauge && echo found),found)
$(error pkg-config finds no warpgauge: install it, and put PREFIX/lib/pkgconfig on PKG_CONFIG_PATH)
endif

KERNEL_COMPILER := $(shell pkg-config --variable=kernel_compiler warpgauge)
WARPGAUGE := $(shell pkg-config --cflags --libs warpgauge)
CFLAGS ?= -O2
KERNELFLAGS ?= -O2

all: $(basename $(wildcard bench_*.cu)) sort_and_search

%: %.cu
	$(KERNEL_COMPILER) $(KERNELFLAGS) $< $(WARPGAUGE) -o $@

sort_and_search: sort_and_search.c gpu.h
	$(CC) -std=c11 $(CFLAGS) $< $(WARPGAUGE) -o $@
