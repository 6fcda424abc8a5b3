# Pooling over the spatial axes of [batch, channels, spatial...].
ops:
  - name: MaxPool
    version: 22
    doc: The largest element in each window.
    example: X=1,2,4,4 kernel_shape=2,2
    types: {T: [float, i8, u8]}
    inputs: {X: T}
    outputs:
      Y: T
      Indices: {type: i64, optional: true, doc: Where each maximum lies in the flattened X.}
    attributes:
      <<: &window
        auto_pad: {type: text, default: NOTSET, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
        ceil_mode: {type: int, default: 0, doc: With 1 a last window may hang over the end.}
        dilations: {type: ints}
        kernel_shape: {type: ints, required: true}
        pads: {type: ints, doc: "Padding before each spatial axis, then padding after each."}
        strides: {type: ints}
      storage_order: {type: int, default: 0, doc: With 1 Indices counts the spatial axes in column-major order.}
    shape: pool

  - name: AveragePool
    version: 22
    doc: The mean of each window.
    example: X=1,2,4,4 kernel_shape=2,2
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    attributes:
      <<: *window
      count_include_pad: {type: int, default: 0, doc: With 1 padding counts as zeros.}
    shape: pool
    lowering: average_pool

  - name: LpPool
    version: 22
    doc: The p-norm of each window.
    example: X=1,2,4,4 kernel_shape=2,2
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    attributes:
      <<: *window
      p: {type: int, default: 2}
    shape: pool
    lowering: lp_pool

  - name: MaxUnpool
    version: 22
    doc: Puts each element where MaxPool's indices say that it came from, among zeros.
    example: X=1,2,4,4 I=1,2,4,4 kernel_shape=2,2
    types: {T: [float]}
    inputs:
      X: T
      I: i64
      output_shape: {type: i64, optional: true, at_bind: true}
    outputs: {output: T}
    attributes:
      kernel_shape: {type: ints, required: true}
      pads: {type: ints}
      strides: {type: ints}
    lowering: max_unpool

  - &global
    name: GlobalAveragePool
    version: 22
    doc: The mean over all spatial axes, which remain with size 1.
    example: X=1,2,4,4
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    shape: global_pool
    lowering: global_average_pool
  - <<: *global
    name: GlobalMaxPool
    doc: The maximum over all spatial axes, which remain with size 1.
    lowering: global_max_pool
  - <<: *global
    name: GlobalLpPool
    doc: The p-norm over all spatial axes, which remain with size 1.
    attributes:
      p: {type: int, default: 2}
    lowering: global_lp_pool
