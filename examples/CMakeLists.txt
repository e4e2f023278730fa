# Builds the examples against an installed warpgauge, for whichever back end that has:
#     cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(warpgauge_examples C CXX)

find_package(warpgauge 1.2 REQUIRED)

file(GLOB benchmarks bench_*.cu)
foreach(file IN LISTS benchmarks)
    get_filename_component(name "${file}" NAME_WE)
    warpgauge_add_benchmark(${name} "${file}")
endforeach()

warpgauge_add_plugin(plugin_scan plugin_scan.cu)

add_executable(sort_and_search sort_and_search.c)
target_link_libraries(sort_and_search PRIVATE warpgauge::kernels)
