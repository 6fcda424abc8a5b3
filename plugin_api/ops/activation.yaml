# Activations that are composites of the elementwise ops.
ops:
  - &float
    name: Softplus
    version: 22
    doc: log(1 + exp(X)).
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    shape: same
    lowering: softplus
  - {<<: *float, name: LogSigmoid, domain: tenon, version: 1, doc: "log(Sigmoid(X)), accurate far below zero.", lowering: log_sigmoid}
  - {<<: *float, name: Softsign, doc: X / (1 + |X|)., lowering: softsign}
  - {<<: *float, name: Mish, doc: X * tanh(Softplus(X))., lowering: mish}
  - {<<: *float, name: HardSwish, doc: X times (X / 6 + 0.5) held between 0 and 1., lowering: hard_swish}

  - &alpha
    <<: *float
    name: Elu
    doc: X, or alpha * (exp(X) - 1) where X is negative.
    attributes:
      alpha: {type: float, default: 1}
    lowering: elu
  - {<<: *alpha, name: Celu, version: 12, doc: "X, or alpha * (exp(X / alpha) - 1) where X is negative.", lowering: celu}
  - {<<: *alpha, name: ThresholdedRelu, doc: "X where it is above alpha, and 0 elsewhere.", lowering: thresholded_relu, discontinuous: true}
  - {<<: *alpha, name: Swish, version: 24, doc: X * Sigmoid(alpha * X)., lowering: swish}
  - {<<: *alpha, name: SwiGLU, version: 28, doc: Swish(A) * B., inputs: {A: T, B: T}, shape: broadcast, lowering: gated_unit}

  - <<: *float
    name: GeGLU
    version: 29
    doc: Gelu(A) * B.
    inputs: {A: T, B: T}
    attributes:
      approximate: {type: text, default: none, values: [none, tanh]}
    shape: broadcast
    lowering: gated_unit

  - <<: *float
    name: Selu
    doc: gamma * Elu(X).
    attributes:
      alpha: {type: float, doc: About 1.6733 if absent.}
      gamma: {type: float, doc: About 1.0507 if absent.}
    lowering: selu

  - <<: *float
    name: LeakyRelu
    version: 16
    doc: X, or alpha * X where X is negative.
    attributes:
      alpha: {type: float, default: 0.01}
    lowering: leaky_relu

  - <<: *float
    name: PRelu
    version: 16
    doc: X, or slope * X where X is negative. The slope broadcasts.
    types: {T: [float, i32, i64, u32, u64]}
    inputs: {X: T, slope: T}
    shape: broadcast
    lowering: parametric_relu

  - <<: *float
    name: HardSigmoid
    doc: alpha * X + beta, held between 0 and 1.
    attributes:
      alpha: {type: float, default: 0.2}
      beta: {type: float, default: 0.5}
    lowering: hard_sigmoid

  - <<: *float
    name: Gelu
    version: 20
    doc: X times the standard normal distribution function at X.
    attributes:
      approximate: {type: text, default: none, values: [none, tanh], doc: With tanh the usual cubic fit replaces erf.}
    lowering: gelu

  - <<: *float
    name: Shrink
    version: 9
    doc: 0 within lambd of zero, and elsewhere X moved toward zero by bias.
    types: {T: [number]}
    attributes:
      bias: {type: float, default: 0}
      lambd: {type: float, default: 0.5}
    lowering: shrink
    discontinuous: true
