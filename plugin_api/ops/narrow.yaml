# Layers whose constant weights stay in half floats. The host makes them of the usual ops, and gives a plugin that
# declines one the usual op, with the weights widened.
ops:
  - &narrow
    name: NarrowMatMul
    domain: tenon
    version: 1
    doc: MatMul by a matrix of half floats.
    types: {H: [f16, bf16]}
    inputs: {A: f32, B: H}
    outputs: {Y: f32}
    shape: mat_mul
    lowering: narrow_layer

  - <<: *narrow
    name: NarrowGemm
    doc: Gemm whose B has half floats.
    inputs: {A: f32, B: H, C: {type: f32, optional: true}}
    attributes:
      alpha: {type: float, default: 1}
      beta: {type: float, default: 1}
      transA: {type: int, default: 0}
      transB: {type: int, default: 0}
    shape: gemm

  - <<: *narrow
    name: NarrowConv
    doc: Conv with filters of half floats.
    example: X=1,2,4,4 W=2,2,3,3
    inputs: {X: f32, W: H, B: {type: f32, optional: true}}
    attributes:
      auto_pad: {type: text, default: NOTSET, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
      dilations: {type: ints}
      group: {type: int, default: 1}
      kernel_shape: {type: ints}
      pads: {type: ints}
      strides: {type: ints}
    shape: conv

  - <<: *narrow
    name: NarrowGather
    doc: Gather from a table of half floats, and a Cast of what it picks.
    types: {H: [f16, bf16], Tind: [i32, i64]}
    inputs: {data: H, indices: Tind}
    attributes:
      axis: {type: int, default: 0}
    shape: gather
