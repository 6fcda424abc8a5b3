set(list "")
foreach(name IN LISTS gpu_variants)
  string(APPEND list "{\"${name}\", \"${gpu_definitions_${name}}\"},\n")
endforeach()
file(CONFIGURE OUTPUT variant_list.inc CONTENT "${list}")

add_library(tenon_gpu_common STATIC
  backend.cpp
  buffers.cpp
  builder.cpp
  chain.cpp
  constants.cpp
  execution.cpp
  folds.cpp
  gpu.cpp
  guards.cpp
  manifests.cpp
  op_table.cpp
  ops/complex.cpp
  ops/elementwise.cpp
  ops/generation.cpp
  ops/indexing.cpp
  ops/linear.cpp
  ops/movement.cpp
  ops/normalization.cpp
  ops/reduction.cpp
  ops/resize.cpp
  player.cpp
  product.cpp
  program.cpp
  recorder.cpp
  tensor.cpp
  tuning.cpp
  variants.cpp
  weights.cpp)
target_include_directories(tenon_gpu_common PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tenon_gpu_common PUBLIC TENON_GPU_VERSION="${PROJECT_VERSION}")
target_link_libraries(tenon_gpu_common PUBLIC tenon_plugin_api)
tenon_precompile_standard_headers(tenon_gpu_common)
