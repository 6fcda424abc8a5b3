# ONNX Runtime's ops for language models that carry a state from token to token.
ops:
  - &attention
    name: LinearAttention
    domain: com.microsoft
    version: 1
    doc: ONNX's LinearAttention. Queries and keys may have fewer heads than the state.
    example: query=1,2,4 key=1,2,4 value=1,2,4 update_rule=linear
    types: {T: [f16, bf16, f32], S: [f16, bf16, f32]}
    inputs:
      query: T
      key: T
      value: T
      past_state: {type: S, optional: true}
      decay: &optional {type: T, optional: true}
      beta: *optional
    outputs: {output: T, present_state: S}
    attributes:
      <<: &recurrence
        chunk_size: {type: int, default: 64, doc: Has no effect.}
        scale: {type: float, default: 0}
        update_rule: {type: text, default: gated_delta, values: [linear, gated, delta, gated_delta]}
      kv_num_heads: {type: int, required: true}
      q_num_heads: {type: int, required: true}
      state_window: &window {type: int, default: 0, doc: "Above 0 a state has one more axis in front, for so many of the latest."}
    lowering: windowed_linear_attention

  - <<: *attention
    name: GatedDeltaNet
    doc: LinearAttention on [batch, length, heads, size], with the last two axes of its state swapped.
    example: query=1,2,1,4 key=1,2,1,4 value=1,2,1,4 update_rule=linear
    types: {T: [f16, bf16, f32], G: [f16, bf16, f32]}
    inputs:
      query: T
      key: *optional
      value: *optional
      cu_seqlens: {type: i32, optional: true, doc: Not supported.}
      decay: &gate {type: G, optional: true}
      beta: *gate
      initial_state: &single {type: f32, optional: true}
      a_log: *single
      dt_bias: *single
    outputs: {output: T, final_state: *single}
    attributes:
      <<: *recurrence
      beta_activation: {type: text, default: none, values: [none, sigmoid]}
      gate_activation: {type: text, default: none, values: [none, softplus, qwen, sigmoid, kda]}
      gate_lower_bound: {type: float, default: -5}
      qk_l2_norm: {type: int, default: 0}
    lowering: gated_delta_net

  - &gate_op
    name: LinearAttentionGate
    domain: com.microsoft
    version: 1
    doc: decay_scale * Softplus(a + dt_bias), and Sigmoid(b).
    types: {T: [float]}
    inputs: {a: T, dt_bias: f32, decay_scale: f32, b: *optional}
    outputs: {decay: T, beta: *optional}
    lowering: linear_attention_gate

  - <<: *gate_op
    name: GatedRMSNorm
    doc: The RMSNormalization of each run of elements that is as long as the scale, times an activation of the gate.
    example: scale=2
    inputs: {X: T, scale: T, gate: T}
    outputs: {Y: T}
    attributes:
      activation: {type: text, default: silu, values: [silu, swish, sigmoid]}
      epsilon: {type: float, default: 1.0e-5}
    lowering: gated_rms_norm

  - <<: *gate_op
    name: CausalConvWithState
    doc: ONNX's CausalConvWithState.
    example: input=1,2,4 weight=2,1,3
    inputs: {input: T, weight: T, bias: *optional, past_state: *optional}
    outputs: {output: T, present_state: T}
    attributes:
      activation: {type: text, default: none, values: [none, silu, swish]}
      channels_last: {type: int, default: 0}
      dilation: {type: int, default: 1}
      state_window: *window
    lowering: causal_conv
