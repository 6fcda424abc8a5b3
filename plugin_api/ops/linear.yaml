# Matrix products and convolution.
ops:
  - name: MatMul
    version: 13
    doc: The matrix product over the last two axes, as in NumPy. Earlier axes broadcast, and a vector is allowed.
    types: {T: [float, i32, i64, u32, u64]}
    inputs: {A: T, B: T}
    outputs: {Y: T}
    shape: mat_mul
    lowering: halved_mat_mul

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
    example: X=1,2,4,4 W=2,2,3,3
    types: {T: [float]}
    inputs:
      X: {type: T, doc: "[batch, channels, spatial...]"}
      W: {type: T, doc: "[filters, channels / group, kernel...]"}
      B: {type: T, optional: true, doc: "[filters]"}
    outputs: {Y: T}
    attributes: &window
      auto_pad: {type: text, default: NOTSET, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
      dilations: {type: ints}
      group: {type: int, default: 1, doc: Channels and filters are split into this many independent groups.}
      kernel_shape: {type: ints, doc: Repeats the spatial dimensions of W.}
      pads: {type: ints, doc: "Zeros before each spatial axis, then zeros after each."}
      strides: {type: ints}
    shape: conv
    lowering: conv

  - name: ConvTranspose
    version: 22
    doc: The gradient of Conv. Each input element spreads a filter over the result.
    example: X=1,2,4,4 W=2,2,3,3
    types: {T: [float]}
    inputs:
      X: T
      W: {type: T, doc: "[channels, filters / group, kernel...]"}
      B: {type: T, optional: true}
    outputs: {Y: T}
    attributes:
      <<: *window
      output_padding: {type: ints, doc: More elements at the end of each spatial axis.}
      output_shape: {type: ints, doc: The spatial dimensions of Y. The pads then follow from them.}
    shape: conv_transpose
    lowering: conv_transpose

  - name: DeformConv
    version: 22
    doc: Conv, with each tap of each window moved by an offset, and weighted by a mask.
    example: X=1,2,4,4 W=2,2,1,1 offset=1,2,4,4
    types: {T: [float]}
    inputs:
      X: T
      W: T
      offset: {type: T, doc: "[batch, offset_group * taps * spatial axes, spatial axes of Y...]"}
      B: {type: T, optional: true}
      mask: {type: T, optional: true}
    outputs: {Y: T}
    attributes:
      <<: *window
      offset_group: {type: int, default: 1}
    lowering: deform_conv

  - name: FusedConv
    domain: tenon
    version: 1
    doc: activation(Conv(X, W, B) + Z).
    example: X=1,2,4,4 W=2,2,3,3 activation=Relu
    types: {T: [float]}
    inputs:
      X: T
      W: T
      B: {type: T, optional: true}
      Z: {type: T, optional: true}
    outputs: {Y: T}
    attributes:
      <<: *window
      activation: &activation {type: text, doc: "The name of an activation, such as Relu, Clip or Gelu."}
      activation_params: &parameters {type: floats, doc: "Its float attributes in the order of its definition, or Clip's bounds."}
    lowering: fused_conv

  - name: FusedMatMul
    domain: tenon
    version: 1
    doc: activation(MatMul(A, B) + bias).
    types: {T: [float]}
    inputs:
      A: T
      B: T
      bias: {type: T, optional: true}
    outputs: {Y: T}
    attributes:
      activation: *activation
      activation_params: *parameters
      transA: {type: int, default: 0, doc: With 1 the last two axes of A are swapped first.}
      transB: {type: int, default: 0}
    lowering: fused_mat_mul

  - name: Einsum
    version: 12
    doc: Sums of products in Einstein's notation, such as "bij,bjk->bik". The inputs are multiplied from the left.
    example: Inputs=2,2+2,2 equation=ij,jk
    types: {T: [number]}
    inputs: {Inputs: {type: T, variadic: true}}
    outputs: {Output: T}
    attributes:
      equation: {type: text, required: true}
    lowering: einsum

  - name: GroupedMatMul
    version: 29
    doc: Multiplies each row by the matrices of the groups that are chosen for it, giving [rows, choices, columns].
    example: weights=2,2,2
    types: {T: [float], Tind: [i32, i64]}
    inputs:
      input: T
      weights: {type: T, doc: A matrix for each group.}
      group_indices: {type: Tind, doc: "[rows, choices]"}
      bias: {type: T, optional: true, doc: "[groups, columns]"}
    outputs: {output: T}
    attributes:
      transB: {type: int, default: 0, doc: With 1 each matrix is transposed first.}
    lowering: grouped_mat_mul

  - name: Det
    version: 22
    doc: The determinant of each square matrix.
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    lowering: determinant
