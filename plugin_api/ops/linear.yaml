# Matrix products and convolution.
ops:
  - name: MatMul
    version: 13
    doc: The matrix product over the last two axes, as in NumPy. Earlier axes broadcast, and a vector is allowed.
    types: {T: [float, i32, i64, u32, u64]}
    inputs: {A: T, B: T}
    outputs: {Y: T}
    shape: mat_mul

  - name: Gemm
    version: 13
    doc: alpha * A * B + beta * C, for matrices A and B.
    types: {T: [float, i32, i64, u32, u64]}
    inputs:
      A: T
      B: T
      C: {type: T, optional: true, doc: Broadcasts to the product's shape.}
    outputs: {Y: T}
    attributes:
      alpha: {type: float, default: 1}
      beta: {type: float, default: 1}
      transA: {type: int, default: 0, doc: With 1 A is transposed first.}
      transB: {type: int, default: 0, doc: With 1 B is transposed first.}
    shape: gemm
    lowering: gemm

  - name: Conv
    version: 22
    doc: Slides filters over any number of spatial axes, without flipping them.
    types: {T: [float]}
    inputs:
      X: {type: T, doc: "[batch, channels, spatial...]"}
      W: {type: T, doc: "[filters, channels / group, kernel...]"}
      B: {type: T, optional: true, doc: "[filters]"}
    outputs: {Y: T}
    attributes:
      auto_pad: {type: text, default: NOTSET, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
      dilations: {type: ints}
      group: {type: int, default: 1, doc: Channels and filters are split into this many independent groups.}
      kernel_shape: {type: ints, doc: Repeats the spatial dimensions of W.}
      pads: {type: ints, doc: "Zeros before each spatial axis, then zeros after each."}
      strides: {type: ints}
    shape: conv
