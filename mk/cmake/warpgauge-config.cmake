# find_package(warpgauge). See share/doc/warpgauge/docs/library.md.

if(CMAKE_VERSION VERSION_LESS 3.20)
    set(warpgauge_FOUND FALSE)
    set(warpgauge_NOT_FOUND_MESSAGE "warpgauge needs CMake 3.20 or later")
    return()
endif()
cmake_policy(VERSION 3.20...3.25)

# Every path follows from this file's, so the prefix may be moved, or reached through a link.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _warpgauge_prefix)
get_filename_component(_warpgauge_prefix "${_warpgauge_prefix}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/warpgauge-build.cmake")
set(warpgauge_PROGRAM "${_warpgauge_prefix}/bin/warpgauge")
set(warpgauge_KERNEL_FLAGS -O2 CACHE STRING "Flags for the files of warpgauge_target_kernels")

if(NOT TARGET warpgauge::kernels)
    # The linker takes only what a program calls, so one archive serves both static targets.
    add_library(warpgauge::kernels STATIC IMPORTED)
    add_library(warpgauge::harness STATIC IMPORTED)
    add_library(warpgauge::shared SHARED IMPORTED)
    set_target_properties(warpgauge::kernels warpgauge::harness warpgauge::shared PROPERTIES
        IMPORTED_LOCATION "${_warpgauge_prefix}/lib/libwarpgauge.a"
        INTERFACE_INCLUDE_DIRECTORIES "${_warpgauge_includes}"
        INTERFACE_COMPILE_DEFINITIONS "${_warpgauge_definitions}"
        INTERFACE_LINK_LIBRARIES "${_warpgauge_kernel_libraries}")
    set_target_properties(warpgauge::harness PROPERTIES
        INTERFACE_LINK_LIBRARIES "${_warpgauge_harness_libraries}"
        WARPGAUGE_KERNEL_COMPILER "${warpgauge_KERNEL_COMPILER};${_warpgauge_pic}")
    set_target_properties(warpgauge::shared PROPERTIES
        IMPORTED_LOCATION "${_warpgauge_prefix}/lib/${_warpgauge_soname}"
        IMPORTED_SONAME "${_warpgauge_soname}")

    # CMake refuses the features of a language that is not enabled.
    foreach(_warpgauge_language CXX CUDA)
        if(CMAKE_${_warpgauge_language}_COMPILER_LOADED)
            string(TOLOWER "${_warpgauge_language}_std_17" _warpgauge_feature)
            set_property(TARGET warpgauge::harness warpgauge::shared
                APPEND PROPERTY INTERFACE_COMPILE_FEATURES ${_warpgauge_feature})
        endif()
    endforeach()
endif()

# warpgauge_target_kernels(TARGET FILE...)
# Compiles the files with the compiler and for the GPUs that warpgauge was built with, and with the
# target's include folders and definitions. The project needs neither the CUDA nor the HIP language.
function(warpgauge_target_kernels target)
    get_target_property(compiler warpgauge::harness WARPGAUGE_KERNEL_COMPILER)
    separate_arguments(flags UNIX_COMMAND "${warpgauge_KERNEL_FLAGS}")
    # These are -I below too. As system headers, they draw no warnings from a user's flags.
    get_target_property(own_includes warpgauge::harness INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM own_includes PREPEND "-isystem;")
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.kernels")
    foreach(file IN LISTS ARGN)
        get_filename_component(source "${file}" ABSOLUTE)
        get_filename_component(name "${file}" NAME)
        string(MD5 hash "${source}")
        set(object "${folder}/${name}.${hash}.o")
        add_custom_command(OUTPUT "${object}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND ${compiler} ${flags} ${own_includes}
                "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
                "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
                -MD -MF "${object}.d" -c "${source}" -o "${object}"
            DEPENDS "${source}"
            DEPFILE "${object}.d"
            COMMENT "Building ${file} for warpgauge's back end"
            COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE "${object}")
    endforeach()

    # An object tells CMake no language to link with.
    foreach(language CXX CUDA HIP C)
        get_target_property(chosen ${target} LINKER_LANGUAGE)
        if(NOT chosen AND CMAKE_${language}_COMPILER_LOADED)
            set_target_properties(${target} PROPERTIES LINKER_LANGUAGE ${language})
        endif()
    endforeach()
endfunction()

function(_warpgauge_build_with_harness target)
    set(kernels ${ARGN})
    set(others ${ARGN})
    list(FILTER kernels INCLUDE REGEX "\\.(cu|hip)$")
    list(FILTER others EXCLUDE REGEX "\\.(cu|hip)$")
    target_sources(${target} PRIVATE ${others})
    if(kernels)
        warpgauge_target_kernels(${target} ${kernels})
    endif()
    target_link_libraries(${target} PRIVATE warpgauge::harness)
endfunction()

# warpgauge_add_benchmark(NAME FILE...)
# A program with the harness. Its .cu and .hip files go through warpgauge_target_kernels.
function(warpgauge_add_benchmark name)
    add_executable(${name})
    _warpgauge_build_with_harness(${name} ${ARGN})
endfunction()

# warpgauge_add_plugin(NAME FILE...)
# Likewise NAME.so, for a benchmark's --plugin.
function(warpgauge_add_plugin name)
    add_library(${name} MODULE)
    set_target_properties(${name} PROPERTIES PREFIX "")
    _warpgauge_build_with_harness(${name} ${ARGN})
endfunction()
