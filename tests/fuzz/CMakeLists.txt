# Each NAME_fuzz.cpp is a libFuzzer target, and seeds/NAME holds its first inputs.

add_custom_target(leat_fuzz_targets)
file(GLOB fuzz_sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS fuzz_sources)
  cmake_path(GET source STEM target)
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE leat_hosts)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(leat_fuzz_targets ${target})
endforeach()
