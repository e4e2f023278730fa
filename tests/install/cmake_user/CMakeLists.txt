# A project in C alone, with each way to link that the examples leave out.
cmake_minimum_required(VERSION 3.20)
project(user C)

find_package(warpgauge ${WANTED} REQUIRED)
find_package(warpgauge REQUIRED)

add_executable(with_shared ${EXAMPLES}/sort_and_search.c)
target_link_libraries(with_shared PRIVATE warpgauge::shared)

add_library(module MODULE)
warpgauge_target_kernels(module module.cu)
target_include_directories(module PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/a folder")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/a folder/own.h" "")
target_compile_definitions(module PRIVATE "NAME=\"two words\"")
target_link_libraries(module PRIVATE warpgauge::harness)
target_link_options(module PRIVATE LINKER:--no-undefined)
