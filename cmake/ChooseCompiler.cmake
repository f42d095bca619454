# Clang 22 gives the fastest binary, so it is the default where it is installed with its linker.

if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  find_program(LEAT_CLANG clang++-22)
  find_program(LEAT_CLANG_LINKER ld.lld-22)
  if(LEAT_CLANG AND LEAT_CLANG_LINKER)
    set(CMAKE_CXX_COMPILER ${LEAT_CLANG})
  endif()
endif()
