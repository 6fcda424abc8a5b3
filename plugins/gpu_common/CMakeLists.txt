add_library(tenon_gpu_common STATIC
  backend.cpp
  device/buffers.cpp
  device/gpu.cpp
  device/imports.cpp
  device/loader.cpp
  device/manifests.cpp
  device/options.cpp
  device/system_${tenon_system}.cpp
  device/tuner.cpp
  device/weights.cpp
  gpu_device.cpp
  kernels/attention.cpp
  kernels/chain.cpp
  kernels/folds.cpp
  kernels/layer.cpp
  kernels/lines.cpp
  kernels/product.cpp
  kernels/product_tiles.cpp
  kernels/product_tuning.cpp
  kernels/resample.cpp
  kernels/vectorize.cpp
  ops/attention.cpp
  ops/channels_last.cpp
  ops/coded_gather.cpp
  ops/coded_mat_mul.cpp
  ops/coded_weights.cpp
  ops/complex.cpp
  ops/convolution.cpp
  ops/elementwise.cpp
  ops/generation.cpp
  ops/group_query_attention.cpp
  ops/indexing.cpp
  ops/layer_tail.cpp
  ops/layer_weights.cpp
  ops/mat_mul.cpp
  ops/movement.cpp
  ops/normalization.cpp
  ops/op_table.cpp
  ops/projections.cpp
  ops/recurrent.cpp
  ops/reduction.cpp
  ops/resize.cpp
  plan/arena.cpp
  plan/builder.cpp
  plan/command_list.cpp
  plan/execution.cpp
  plan/frame.cpp
  plan/guards.cpp
  plan/launch.cpp
  plan/recorder.cpp
  plan/replay.cpp
  plan/tensor.cpp)
target_include_directories(tenon_gpu_common PUBLIC .)
target_compile_definitions(tenon_gpu_common PUBLIC TENON_GPU_VERSION="${PROJECT_VERSION}")
target_link_libraries(tenon_gpu_common PUBLIC tenon_plugin_api PRIVATE ${CMAKE_DL_LIBS} $<$<BOOL:${WIN32}>:cfgmgr32>)
tenon_compile_in_batches(tenon_gpu_common "ops/(.*attention|coded_|recurrent)")  # which name their inputs alike
tenon_precompile_standard_headers(tenon_gpu_common)
