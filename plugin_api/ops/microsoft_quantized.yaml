# The ops that ONNX Runtime's quantisers write into models.
ops:
  - &product
    name: MatMulIntegerToFloat
    domain: com.microsoft
    version: 1
    doc: MatMulInteger, times both scales, plus a bias.
    types: {T: [float], T1: [u8, i8], T2: [u8, i8]}
    inputs:
      A: T1
      B: T2
      a_scale: T
      b_scale: T
      a_zero_point: &first {type: T1, optional: true}
      b_zero_point: &second {type: T2, optional: true}
      bias: &optional {type: T, optional: true}
    outputs: {Y: T}
    lowering: mat_mul_integer_to_float

  - <<: *product
    name: DynamicQuantizeMatMul
    doc: The same, after DynamicQuantizeLinear of A.
    inputs: {A: T, B: T2, b_scale: T, b_zero_point: *second, bias: *optional}
    lowering: dynamic_quantize_mat_mul
    discontinuous: true
    quantizes: true

  - <<: *product
    name: MatMulNBits
    doc: A times weights of a few bits, which have a scale and a zero point for each block of a column.
    example: A=1,16 B=2,1,8 scales=2 K=16 N=2 block_size=16
    types: {T: [float], T3: [u8, float]}
    inputs:
      A: T
      B: {type: u8, doc: "[N, blocks, bytes of a block], with the first weight in the low bits."}
      scales: T
      zero_points: {type: T3, optional: true, doc: Bytes are packed as B is. The middle of the range if absent.}
      g_idx: {type: i32, optional: true, doc: The block of each row.}
      bias: *optional
      codebook: {type: f32, optional: true, since: 2, doc: What each code of 4 bits stands for. There are then no zero points.}
    attributes:
      K: {type: int, required: true}
      N: {type: int, required: true}
      accuracy_level: {type: int, default: 0, doc: With 4 each block of A may be rounded to bytes.}
      bits: {type: int, default: 4}
      block_size: {type: int, required: true}
    shape: mat_mul_n_bits
    lowering: mat_mul_n_bits

  - <<: *product
    name: MatMulBnb4
    doc: A times weights of 4 bits in the forms of bitsandbytes, which have a scale for each block.
    example: A=1,16 B=16 absmax=2 K=16 N=2 block_size=16
    types: {T: [float]}
    inputs:
      A: T
      B: {type: u8, doc: "[N, K] as one list, with the first weight of a byte in its high bits."}
      absmax: T
    attributes:
      K: {type: int, required: true}
      N: {type: int, required: true}
      block_size: {type: int, required: true}
      quant_type: {type: int, required: true, doc: 0 for FP4 and 1 for NF4.}
      training_mode: {type: int, default: 0, doc: Has no effect.}
      transB: {type: int, default: 1}
    lowering: mat_mul_bnb4

  - <<: *product
    name: GatherBlockQuantized
    doc: Gather from a table that is quantised in blocks.
    example: scales=2,1
    types: {T: [float], T1: [u4, i4, u8], Tind: [i32, i64]}
    inputs: {data: T1, indices: Tind, scales: T, zero_points: *first}
    attributes:
      bits: {type: int, default: 4, doc: Of each element that a u8 packs.}
      block_size: {type: int, default: 128}
      gather_axis: {type: int, default: 0}
      quantize_axis: {type: int, default: 1}
    shape: gather_block_quantized
    lowering: gather_block_quantized

  - <<: *product
    name: DynamicQuantizeLSTM
    example: X=3,1,2 W=1,2,8 R=1,2,8 W_scale=1 W_zero_point=1 R_scale=1 R_zero_point=1
    doc: LSTM with quantised and transposed weights. A backend may round what they meet to bytes.
    inputs:
      X: T
      W: T2
      R: T2
      B: *optional
      sequence_lens: {type: i32, optional: true}
      initial_h: *optional
      initial_c: *optional
      P: *optional
      W_scale: T
      W_zero_point: T2
      R_scale: T
      R_zero_point: T2
    outputs: {Y: *optional, Y_h: *optional, Y_c: *optional}
    attributes:
      activation_alpha: {type: floats}
      activation_beta: {type: floats}
      activations: {type: texts}
      clip: {type: float}
      direction: {type: text}
      hidden_size: {type: int}
      input_forget: {type: int}
    lowering: quantized_lstm
    discontinuous: true
    quantizes: true

  - <<: *product
    name: QGemm
    doc: Gemm of quantised matrices. Without a y_scale the result is real.
    types: {T1: [u8, i8], T2: [u8, i8], T3: [f32, u8, i8]}
    inputs:
      A: T1
      a_scale: f32
      a_zero_point: T1
      B: T2
      b_scale: f32
      b_zero_point: T2
      C: {type: i32, optional: true}
      y_scale: {type: f32, optional: true}
      y_zero_point: {type: T3, optional: true}
    outputs: {Y: T3}
    attributes:
      alpha: {type: float, default: 1}
      transA: {type: int, default: 0}
      transB: {type: int, default: 0}
    lowering: quantized_gemm
    quantizes: true

  - &unary
    <<: *product
    name: QLinearSigmoid
    doc: Sigmoid from and to quantised tensors. The other QLinear ops are alike.
    example: X=1,2,4,4 X_scale= Y_scale= kernel_shape=2,2
    inputs: {X: T1, X_scale: f32, X_zero_point: *first, Y_scale: f32, Y_zero_point: *first}
    outputs: {Y: T1}
    lowering: between_quantizers
    quantizes: true
  - {<<: *unary, name: QLinearLeakyRelu, doc: LeakyRelu., attributes: {alpha: {type: float}}}
  - {<<: *unary, name: QLinearSoftmax, doc: Softmax., attributes: {axis: {type: int, default: -1}, opset: {type: int, required: true}}}
  - {<<: *unary, name: QLinearGlobalAveragePool, doc: GlobalAveragePool., attributes: {channels_last: {type: int}}}

  - <<: *unary
    name: QLinearAveragePool
    doc: AveragePool.
    attributes:
      auto_pad: {type: text}
      ceil_mode: {type: int}
      channels_last: {type: int}
      count_include_pad: {type: int}
      kernel_shape: {type: ints, required: true}
      pads: {type: ints}
      strides: {type: ints}

  - &binary
    <<: *unary
    name: QLinearAdd
    doc: Add.
    inputs: {A: T1, A_scale: f32, A_zero_point: *first, B: T1, B_scale: f32, B_zero_point: *first, C_scale: f32, C_zero_point: *first}
  - {<<: *binary, name: QLinearMul, doc: Mul.}

  - <<: *unary
    name: QLinearWhere
    doc: Where.
    example: x_scale= x_zero_point= y_scale= y_zero_point= z_scale= z_zero_point=
    inputs: {condition: bool, X: T1, x_scale: f32, x_zero_point: T1, Y: T1, y_scale: f32, y_zero_point: T1, z_scale: f32, z_zero_point: T1}
    outputs: {Z: T1}
    lowering: quantized_where

  - <<: *unary
    name: QLinearConcat
    doc: Concat. Each part is three inputs, which are the tensor, its scale and its zero point.
    example: inputs=2,2++
    types: {T1: [u8, i8], V: [u8, i8, f32]}
    inputs: {Y_scale: f32, Y_zero_point: T1, inputs: {type: V, variadic: true, mixed: true}}
    attributes: {axis: {type: int, required: true}}
    lowering: quantized_concat
