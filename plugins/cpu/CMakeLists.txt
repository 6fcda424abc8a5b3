# The kernels are a library of their own, so that tests can reach each instruction set.
add_library(tenon_cpu_kernels STATIC kernels/kernels.cpp)
target_include_directories(tenon_cpu_kernels PUBLIC .)
target_link_libraries(tenon_cpu_kernels PUBLIC tenon_plugin_api PRIVATE hwy::hwy)
if(TENON_SANITIZE)
  # The sanitizers' checks hide from GCC that a count is at most a vector's lanes.
  target_compile_options(tenon_cpu_kernels PRIVATE -Wno-error)
endif()
if(TENON_SANITIZE MATCHES fuzzer)
  # Clang takes minutes to put these into the unrolled tiles. The asan preset has the first, and a parser's coverage needs no kernel.
  target_compile_options(tenon_cpu_kernels PRIVATE -fno-sanitize=undefined,fuzzer-no-link)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Every arm64 has NEON. Were it to choose at run time, Highway would also want the AES instructions, which some lack.
  target_compile_definitions(tenon_cpu_kernels PRIVATE TOOLCHAIN_MISS_SYS_AUXV_H)
endif()

tenon_ship_plugin(cpu runtime
  builder.cpp
  byte_depthwise.cpp
  byte_product.cpp
  byte_weights.cpp
  chain.cpp
  clipped_windows.cpp
  coded_ops.cpp
  coded_values.cpp
  depthwise.cpp
  elementwise.cpp
  epilogue.cpp
  gate_weights.cpp
  op_table.cpp
  ops/attention.cpp
  ops/binary.cpp
  ops/coded_product.cpp
  ops/conv.cpp
  ops/conversion.cpp
  ops/gated_conv.cpp
  ops/generation.cpp
  ops/group_query_attention.cpp
  ops/indexing.cpp
  ops/integer_product.cpp
  ops/linear_attention.cpp
  ops/mat_mul.cpp
  ops/movement.cpp
  ops/normalization.cpp
  ops/pool.cpp
  ops/quantization.cpp
  ops/recurrent.cpp
  ops/reduction.cpp
  ops/resize.cpp
  ops/scatter.cpp
  ops/shuffle.cpp
  ops/sorting.cpp
  ops/suppression.cpp
  ops/text.cpp
  ops/unary.cpp
  packings.cpp
  pages.cpp
  patches.cpp
  plugin.cpp
  processor.cpp
  product.cpp
  program.cpp
  running_attention.cpp
  separable.cpp
  shortcuts.cpp
  spatial_mean.cpp
  step.cpp
  strided.cpp
  system_${tenon_system}.cpp
  weights.cpp
  windows.cpp
  winograd.cpp)
tenon_compile_in_batches(tenon_cpu "ops/(group_query|coded_)")  # which name their inputs alike
tenon_precompile_standard_headers(tenon_cpu)
target_link_libraries(tenon_cpu PRIVATE tenon_cpu_kernels re2::re2 Threads::Threads)
target_compile_definitions(tenon_cpu PRIVATE TENON_CPU_VERSION="${PROJECT_VERSION}")
tenon_carry_library(hwy::hwy)
tenon_carry_library(re2::re2)
