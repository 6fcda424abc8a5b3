# ONNX Runtime's mixtures of experts. A weight is [experts, outputs, inputs].
ops:
  - &mixture
    name: MoE
    domain: com.microsoft
    version: 1
    doc: Sends each token through the k networks of two layers that score highest for it, and weighs their results.
    example: fc1_experts_weights=2,2,2 fc2_experts_weights=2,2,2
    types: {T: [float]}
    inputs:
      input: T
      router_probs: {type: T, doc: "[tokens, experts], before Softmax."}
      fc1_experts_weights: T
      fc1_experts_bias: &optional {type: T, optional: true}
      fc2_experts_weights: T
      fc2_experts_bias: *optional
      fc3_experts_weights: {<<: *optional, doc: Its result multiplies the activation of the first layer.}
      fc3_experts_bias: *optional
    outputs: {output: T}
    attributes: &routing
      activation_alpha: {type: float, default: 1}
      activation_beta: {type: float, default: 0}
      activation_type: {type: text, default: relu, values: [relu, relu2, gelu, silu, identity, swiglu, geglu]}
      k: {type: int, default: 1}
      normalize_routing_weights: {type: int, default: 0, doc: With 1 the chosen experts' weights add up to 1.}
      swiglu_fusion: {type: int, default: 0, doc: "With 1 the first layer gives a gate and a value by turns, and with 2 all gates first."}
      swiglu_limit: {type: float}
      swiglu_limit_after_activation: {type: int, default: 0}
      use_sparse_mixer: {type: int, default: 0, doc: With 1 each expert is weighed only against those that score within 2% of it.}
    shape: same
    lowering: mixture_of_experts
    discontinuous: true

  - <<: *mixture
    name: QMoE
    doc: MoE with weights of 2, 4 or 8 bits. They have a scale for each output, or for each block of its inputs.
    example: input=2,8 fc1_experts_weights=2,8,4 fc1_scales=2,8 fc2_experts_weights=2,8,4 fc2_scales=2,8
    types: {T: [float], T2: [float]}
    inputs:
      input: T
      router_probs: T
      fc1_experts_weights: u8
      fc1_scales: T2
      fc1_experts_bias: *optional
      fc2_experts_weights: u8
      fc2_scales: T2
      fc2_experts_bias: *optional
      fc3_experts_weights: &bytes {type: u8, optional: true}
      fc3_scales: {type: T2, optional: true}
      fc3_experts_bias: *optional
      fc1_zero_points: *bytes
      fc2_zero_points: *bytes
      fc3_zero_points: *bytes
      router_weights: {<<: *optional, doc: "The experts' weights, if router_probs only chooses them."}
    attributes:
      <<: *routing
      accuracy_level: {type: int, default: 0, doc: Has no effect.}
      block_size: {type: int, default: 0}
      expert_weight_bits: {type: int, default: 4}
      fc1_expert_weight_bits: {type: int}
      fc2_expert_weight_bits: {type: int}
      fc3_expert_weight_bits: {type: int}
