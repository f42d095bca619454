# One static library for each folder under src/.

if(LEAT_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

# leat_layer(NAME [LAYER...]) builds src/NAME on the given layers. A layer that needs a system
# library asks for it in its own libraries.cmake.
function(leat_layer name)
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(TRANSFORM ARGN PREPEND leat_ OUTPUT_VARIABLE lower_layers)
  add_library(leat_${name} STATIC ${sources})
  target_include_directories(leat_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(leat_${name} PUBLIC ${lower_layers})
  target_compile_options(leat_${name} PRIVATE ${leat_warnings})
  if(name MATCHES "^(cli|lsp|mcp|repl|wire)$")
    target_compile_definitions(leat_${name} PRIVATE LEAT_VERSION="${PROJECT_VERSION}")
  endif()
  set_target_properties(leat_${name} PROPERTIES UNITY_BUILD ${LEAT_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(LEAT_PRECOMPILE)
    target_precompile_headers(leat_${name} PRIVATE ${leat_common_headers})
  endif()
  include(${folder}/libraries.cmake OPTIONAL)
endfunction()

# leat_system_library(LAYER NAME) links libNAME into a layer.
function(leat_system_library layer name)
  find_library(LEAT_LIBRARY_${name} ${name} REQUIRED)
  target_link_libraries(leat_${layer} PUBLIC ${LEAT_LIBRARY_${name}})
endfunction()
