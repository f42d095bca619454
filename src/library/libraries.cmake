leat_system_library(library pcre2-8)

# Each file topics/NAME.cpp defines NAME_builtins(), and joins the table through this list.
file(GLOB topic_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/topics/*.cpp)
list(TRANSFORM topic_files REPLACE "^.*/(.*)\\.cpp$" "LEAT_TOPIC(\\1)")
list(JOIN topic_files "\n" topic_lines)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/library/topics.inc CONTENT "${topic_lines}\n")
target_include_directories(leat_library PRIVATE ${PROJECT_BINARY_DIR}/generated)
