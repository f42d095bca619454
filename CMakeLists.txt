cmake_minimum_required(VERSION 3.25)

include(cmake/ChooseCompiler.cmake)
project(leat VERSION 0.1.0 DESCRIPTION "A shell that checks a script's types before it runs"
        LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(COMPARE EQUAL ${CMAKE_BUILD_TYPE} Release is_release)

option(LEAT_STATIC "Link one static executable" ON)
option(LEAT_UNITY "Compile each layer as one file" ${is_release})
option(LEAT_PRECOMPILE "Precompile the standard headers" OFF)
option(LEAT_TESTS "Build the unit tests" OFF)
option(LEAT_FUZZ "Build the fuzz targets, which need Clang" OFF)
option(LEAT_STRICT "Treat warnings as errors" ${LEAT_TESTS})

include(cmake/Compilation.cmake)
include(cmake/Layers.cmake)

# Each layer names the layers that it may include; see docs/architecture.md.
leat_layer(base)
leat_layer(syntax base)
leat_layer(types base)
leat_layer(program types)
leat_layer(check syntax program)
leat_layer(value base)
leat_layer(vm program value)
leat_layer(os base)
leat_layer(codec program value)
leat_layer(wire vm os codec)
leat_layer(shell check wire)
leat_layer(library shell)
leat_layer(repl library)
leat_layer(lsp library)
leat_layer(mcp library)
leat_layer(cli library)

add_library(leat_hosts INTERFACE)
target_link_libraries(leat_hosts INTERFACE leat_cli leat_repl leat_lsp leat_mcp)

add_executable(leat src/main.cpp)
target_link_libraries(leat PRIVATE leat_hosts)
if(LEAT_STATIC)
  target_link_options(leat PRIVATE -static LINKER:--eh-frame-hdr)
  # A static program's start-up code registers its unwinding tables, and the first exception then
  # sorts them all. It skips these calls if they are null, and the linker's own index is used.
  foreach(call __register_frame_info __deregister_frame_info)
    target_link_options(leat PRIVATE LINKER:--wrap=${call} LINKER:--defsym=__wrap_${call}=0)
  endforeach()
endif()

if(is_release AND LEAT_LLD)
  include(cmake/Startup.cmake)
endif()

include(cmake/Packaging.cmake)

if(LEAT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LEAT_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
