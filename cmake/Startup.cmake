# Most of a short script's time is page faults, so the code and the constants that it needs are kept
# together. tools/order-startup lists that code.

set(order ${PROJECT_SOURCE_DIR}/cmake/startup.order)
set(script ${PROJECT_BINARY_DIR}/startup.ld)

# The optimiser ends some names in a number that differs from build to build.
file(STRINGS ${order} numbered_sections REGEX "[.]llvm[.]")
list(TRANSFORM numbered_sections REPLACE "^(.+)[.]llvm[.].*$" ".text.\\1.llvm.*")
list(JOIN numbered_sections " " numbered_sections)
configure_file(${PROJECT_SOURCE_DIR}/cmake/startup.ld.in ${script} @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${order})

target_link_options(leat PRIVATE LINKER:--symbol-ordering-file=${order}
                    LINKER:--no-warn-symbol-ordering LINKER:--script=${script})
set_property(TARGET leat APPEND PROPERTY LINK_DEPENDS ${order} ${script})
