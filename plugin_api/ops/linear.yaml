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

  - name: Attention
    version: 24
    doc: Softmax(Q * K^T * scale + mask) * V for each head. Keys and values may have fewer heads, each shared by several.
    types: {T1: [float], T2: [float], U: [any]}
    inputs:
      Q: {type: T1, doc: "[batch, heads, length, size], or [batch, length, heads * size]; K and V have the same rank."}
      K: T1
      V: T2
      attn_mask: {type: U, optional: true, doc: "Added to the scores, or as a bool true where they count. Keys beyond it are hidden."}
      past_key: {type: T1, optional: true}
      past_value: {type: T2, optional: true}
      nonpad_kv_seqlen: {type: i64, optional: true, doc: How many keys count in each batch.}
    outputs:
      Y: T1
      present_key: {type: T1, optional: true}
      present_value: {type: T2, optional: true}
      qk_matmul_output: {type: T1, optional: true}
    attributes:
      is_causal: {type: int, default: 0}
      kv_num_heads: {type: int, doc: For rank 3.}
      q_num_heads: {type: int, doc: For rank 3.}
      qk_matmul_output_mode: {type: int, default: 0, doc: "The scores as multiplied (0), masked (1), capped (2) or after Softmax (3)."}
      scale: {type: float, doc: One over the root of a head's size if absent.}
      softcap: {type: float, default: 0, doc: Above 0 the masked scores become softcap * tanh(scores / softcap).}
      softmax_precision: {type: int, doc: The element type that Softmax works in.}
    shape: attention
    lowering: attention
