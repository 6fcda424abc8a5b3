# Every kernel that is built: its name, its files in kernels/, and its definitions.
set(gpu_variants)
macro(gpu_variant name files definitions)
  list(APPEND gpu_variants ${name})
  set(gpu_files_${name} ${files})
  set(gpu_definitions_${name} ${definitions})
endmacro()

set(scalar "walk activation scalar")
gpu_variant(copy "${scalar} chain" "GROUP=64 LENGTH=0")
gpu_variant(chain "${scalar} chain" "GROUP=64 LENGTH=6")
gpu_variant(fold "${scalar} fold" "GROUP=64")
gpu_variant(scan "${scalar} fold" "GROUP=64 SCAN=1")
gpu_variant(gather "walk gather" "GROUP=64")
gpu_variant(window "walk activation geometry window" "GROUP=64")

gpu_variant(softmax_serial "walk rows" "GROUP=64 LANES=1")
gpu_variant(softmax_shared "walk rows" "GROUP=128 LANES=128")
gpu_variant(softmax_subgroups "walk rows" "GROUP=128 LANES=128 SUBGROUPS=1")
gpu_variant(normalize_serial "walk rows" "NORMALIZE=1 GROUP=64 LANES=1")
gpu_variant(normalize_shared "walk rows" "NORMALIZE=1 GROUP=128 LANES=128")
gpu_variant(normalize_subgroups "walk rows" "NORMALIZE=1 GROUP=128 LANES=128 SUBGROUPS=1")

# A product is named for the rows and columns that a group computes. Tuning chooses among them.
set(product "walk activation geometry product")
gpu_variant(direct_1x256 "${product} product_direct" "GROUP=64 ACROSS=64 ROWS=1 VECTORS=1")
gpu_variant(direct_64x16 "${product} product_direct" "GROUP=64 ACROSS=4 ROWS=4 VECTORS=1")
gpu_variant(direct_32x32 "${product} product_direct" "GROUP=32 ACROSS=4 ROWS=4 VECTORS=2")
gpu_variant(direct_64x32 "${product} product_direct" "GROUP=16 ACROSS=2 ROWS=8 VECTORS=4")
gpu_variant(tiled_32x32 "${product} product_tiled" "GROUP=64 ACROSS=8 ROWS=4 VECTORS=1 STEPS=4")
gpu_variant(tiled_64x64 "${product} product_tiled" "GROUP=128 ACROSS=16 ROWS=8 VECTORS=1 STEPS=4")
gpu_variant(tiled_128x128 "${product} product_tiled" "GROUP=256 ACROSS=16 ROWS=8 VECTORS=2 STEPS=2")

# Sets `out` to the paths of a variant's files, in order.
function(gpu_variant_paths name out)
  string(REPLACE " " ";" paths "${gpu_files_${name}}")
  list(TRANSFORM paths REPLACE "(.+)" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels/\\1.kernel")
  set(${out} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels/codes.h ${paths} PARENT_SCOPE)
endfunction()
