# One executable holds every unit test. Tests include their own helpers as "unit/LAYER/FILE.hpp".

find_package(GTest REQUIRED)
find_library(LEAT_LIBRARY_rapidcheck rapidcheck REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(leat_unit_tests ${unit_sources})
target_include_directories(leat_unit_tests PRIVATE ${PROJECT_SOURCE_DIR}/src .)
target_link_libraries(leat_unit_tests PRIVATE leat_cli leat_repl leat_lsp leat_mcp GTest::gtest
                                              ${LEAT_LIBRARY_rapidcheck})
add_test(NAME unit COMMAND leat_unit_tests)
