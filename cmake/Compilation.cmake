# The language, the warnings, and what makes a release binary fast.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(leat_warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC's -Wshadow objects to a constructor's parameter that is named for its member, and a unity
  # build makes every source file a header in the eyes of -Wsubobject-linkage.
  list(REMOVE_ITEM leat_warnings -Wshadow)
  list(APPEND leat_warnings -Wno-subobject-linkage)
  # When it optimises, GCC 12 gives these wrongly inside its own strings and variants.
  list(APPEND leat_warnings -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(LEAT_STRICT)
  list(APPEND leat_warnings -Werror)
endif()

set(leat_common_headers <algorithm> <expected> <functional> <map> <memory> <mutex> <optional>
                        <ranges> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h>)

if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(LEAT_CCACHE ccache)
  if(LEAT_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${LEAT_CCACHE})
  endif()
endif()

# What is built must not depend on where the checkout is.
if(LEAT_UNITY)
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  string(REGEX MATCH "^[0-9]+" clang_major ${CMAKE_CXX_COMPILER_VERSION})
  find_program(LEAT_LLD ld.lld-${clang_major})
  if(LEAT_LLD)
    add_link_options(--ld-path=${LEAT_LLD})
  endif()
endif()

if(is_release)
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(LINKER:--gc-sections)
  if(LEAT_STATIC)
    add_compile_options(-fno-pie)
  endif()
  if(LEAT_LLD)
    add_compile_options(-flto=thin)
    add_link_options(-flto=thin LINKER:--icf=safe LINKER:--thinlto-cache-dir=lto-cache)
    # The system's `ar` cannot index this Clang's bitcode, and lld needs no index.
    set(CMAKE_CXX_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <OBJECTS>")
    set(CMAKE_CXX_ARCHIVE_APPEND "<CMAKE_AR> qS <TARGET> <OBJECTS>")
    set(CMAKE_CXX_ARCHIVE_FINISH "")
  endif()
endif()
