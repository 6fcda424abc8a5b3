# Pooling over the spatial axes of [batch, channels, spatial...].
ops:
  - name: MaxPool
    version: 22
    doc: The largest element in each window.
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
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    attributes:
      <<: *window
      count_include_pad: {type: int, default: 0, doc: With 1 padding counts as zeros.}
    shape: pool

  - &global
    name: GlobalAveragePool
    version: 22
    doc: The mean over all spatial axes, which remain with size 1.
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    shape: global_pool
    lowering: global_average_pool
  - <<: *global
    name: GlobalMaxPool
    doc: The maximum over all spatial axes, which remain with size 1.
    lowering: global_max_pool
