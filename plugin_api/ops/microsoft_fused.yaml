# The fused ops that ONNX Runtime's optimiser writes into models.
ops:
  - &gelu
    name: Gelu
    domain: com.microsoft
    version: 1
    doc: ONNX's Gelu.
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    lowering: bias_gelu
  - {<<: *gelu, name: BiasGelu, doc: Gelu(A + B)., inputs: {A: T, B: T}}
  - {<<: *gelu, name: FastGelu, doc: The tanh form of Gelu(X + bias)., inputs: {X: T, bias: &optional {type: T, optional: true}}}
  - {<<: *gelu, name: QuickGelu, doc: Swish., attributes: {alpha: {type: float, default: 1.702}}, lowering: swish}
  - {<<: *gelu, name: BiasAdd, doc: X + bias + skip., inputs: {X: T, bias: T, skip: T}, lowering: sum}
  - {<<: *gelu, name: BiasSplitGelu, doc: The first half of X + bias times the Gelu of the second., inputs: {X: T, bias: T}, lowering: bias_split_gelu}

  - &skip
    <<: *gelu
    name: SkipLayerNormalization
    doc: The LayerNormalization of input + skip + bias.
    example: gamma=2
    inputs: {input: T, skip: T, gamma: T, beta: *optional, bias: *optional}
    outputs:
      output: T
      mean: {type: f32, optional: true}
      inv_std_var: {type: f32, optional: true}
      input_skip_bias_sum: *optional
    attributes:
      epsilon: &epsilon {type: float, default: 1.0e-12}
    lowering: skip_layer_normalization

  - <<: *skip
    name: SkipSimplifiedLayerNormalization
    doc: The RMSNormalization of input + skip + bias.
    inputs: {input: T, skip: T, gamma: T, bias: *optional}

  - <<: *gelu
    name: EmbedLayerNormalization
    doc: The LayerNormalization of the sum of each token's word, position and segment embeddings.
    example: gamma=2 beta=2
    inputs:
      input_ids: i32
      segment_ids: &ids {type: i32, optional: true}
      word_embedding: T
      position_embedding: T
      segment_embedding: *optional
      gamma: T
      beta: T
      mask: *ids
      position_ids: *ids
    outputs: {output: T, mask_index: *ids, embedding_sum: *optional}
    attributes: {epsilon: *epsilon, mask_index_type: {type: int}}
    lowering: embed_layer_normalization

  - &group
    <<: *gelu
    name: GroupNorm
    doc: GroupNormalization, and with activation 1 a Swish.
    example: X=1,4,4,2 gamma=2 beta=2 skip=1,2
    types: {T: [float], M: [float]}
    inputs: {X: T, gamma: M, beta: M}
    attributes:
      activation: {type: int, required: true}
      channels_last: {type: int, default: 1}
      epsilon: {type: float, default: 1.0e-5}
      groups: {type: int, required: true}
    lowering: skip_group_norm

  - <<: *group
    name: SkipGroupNorm
    doc: The GroupNorm of X + skip + bias.
    inputs: {X: T, gamma: M, beta: M, skip: T, bias: *optional}
    outputs: {Y: T, S: *optional}

  - <<: *gelu
    name: NhwcConv
    doc: Conv with the channels of X, W and Y last.
    example: X=1,4,4,2 W=2,3,3,2
    inputs: {X: T, W: T, B: *optional}
    attributes: &window
      auto_pad: {type: text, default: NOTSET, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
      dilations: {type: ints}
      group: {type: int, default: 1}
      kernel_shape: {type: ints}
      pads: {type: ints}
      strides: {type: ints}
    lowering: channels_last_conv

  - <<: *gelu
    name: FusedConv
    doc: As tenon.FusedConv.
    example: X=1,2,4,4 W=2,2,3,3 activation=Relu
    inputs: {X: T, W: T, B: *optional, Z: *optional}
    attributes: {<<: *window, activation: {type: text}, activation_params: {type: floats}}
    lowering: fused_conv

  - <<: *gelu
    name: FusedGemm
    doc: An activation of Gemm.
    inputs: {A: T, B: T, C: *optional}
    attributes:
      <<: &product
        alpha: {type: float, default: 1}
        transA: {type: int, default: 0}
        transB: {type: int, default: 0}
      beta: {type: float, default: 1}
      activation: {type: text}
      activation_alpha: {type: float}
      activation_beta: {type: float}
      activation_gamma: {type: float}
    lowering: fused_gemm

  - <<: *gelu
    name: FusedMatMul
    doc: alpha * MatMul(A, B), of which either may be transposed first.
    inputs: {A: T, B: T}
    attributes:
      <<: *product
      transBatchA: {type: int, default: 0, doc: With 1 the first axis of A moves to just before its last.}
      transBatchB: {type: int, default: 0}
    lowering: fused_mat_mul

  - <<: *gelu
    name: Inverse
    doc: The inverse of each square matrix.
    shape: same
    lowering: inverse

  - <<: *gelu
    name: CropAndResize
    doc: Resamples boxes of a batch of images to one size.
    example: X=1,2,4,4 rois=1,4 batch_indices=1 crop_size=2,2
    inputs:
      X: T
      rois: {type: T, doc: "[boxes, 4]: top, left, bottom and right, as fractions."}
      batch_indices: i32
      crop_size: {type: i32, at_bind: true}
    attributes:
      extrapolation_value: {type: float, default: 0}
      mode: {type: text, default: bilinear, values: [bilinear, nearest]}
    lowering: crop_and_resize
