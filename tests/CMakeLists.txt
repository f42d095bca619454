# One executable holds every unit test. Tests include their own helpers as "unit/LAYER/FILE.hpp".

find_package(GTest REQUIRED)
find_library(LEAT_LIBRARY_rapidcheck rapidcheck REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(leat_unit_tests ${unit_sources})
target_include_directories(leat_unit_tests PRIVATE ${PROJECT_SOURCE_DIR}/src .)
target_link_libraries(leat_unit_tests PRIVATE leat_hosts GTest::gtest ${LEAT_LIBRARY_rapidcheck})
add_test(NAME unit COMMAND leat_unit_tests)

if(LEAT_UNITY)
  set_target_properties(leat_unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS unit_sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME layer)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${layer})
  endforeach()
endif()
if(LEAT_UNITY OR LEAT_PRECOMPILE)
  target_precompile_headers(leat_unit_tests PRIVATE ${leat_common_headers} <gtest/gtest.h>
                                                    <rapidcheck.h>)
endif()

# Optimising the tests themselves, or the whole program a second time, would cost minutes.
if(is_release)
  target_compile_options(leat_unit_tests PRIVATE -O0 -fno-lto)
  if(LEAT_LLD)
    target_link_options(leat_unit_tests PRIVATE LINKER:--lto-O0 LINKER:--lto-CGO0)
  endif()
  if(LEAT_STATIC)
    target_link_options(leat_unit_tests PRIVATE -no-pie)
  endif()
endif()
