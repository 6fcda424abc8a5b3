# Ops that map each element by itself. docs/ops.md describes this format.
ops:
  - &float
    name: Sqrt
    version: 13
    doc: The square root.
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    shape: same
  - {<<: *float, name: Reciprocal, doc: One divided by X.}
  - {<<: *float, name: Exp, doc: e to the power of X.}
  - {<<: *float, name: Log, doc: The natural logarithm.}
  - {<<: *float, name: Erf, doc: The error function.}
  - {<<: *float, name: Tanh, doc: The hyperbolic tangent.}
  - {<<: *float, name: Sigmoid, doc: 1 / (1 + exp(-X)).}
  - {<<: *float, name: Floor, doc: Rounds down.}
  - {<<: *float, name: Ceil, doc: Rounds up.}
  - {<<: *float, name: Round, version: 22, doc: "Rounds to the nearest whole number, and a half to the even one."}
  - {<<: *float, name: Sin, version: 22, doc: The sine of X radians.}
  - {<<: *float, name: Cos, version: 22, doc: The cosine of X radians.}
  - {<<: *float, name: Abs, types: {T: [number]}, doc: The magnitude.}
  - {<<: *float, name: Neg, types: {T: [float, signed]}, doc: X with the other sign.}
  - {<<: *float, name: Sign, types: {T: [number]}, doc: "-1, 0 or 1, as X is below, at or above zero."}
  - {<<: *float, name: Relu, version: 14, types: {T: [float, signed]}, doc: "max(X, 0)."}
  - {<<: *float, name: Not, version: 1, types: {T: [bool]}, doc: Logical negation.}
  - {<<: *float, name: IsNaN, version: 20, outputs: {Y: bool}, doc: Whether X is not a number.}

  - <<: *float
    name: LeakyRelu
    version: 16
    doc: X, or alpha * X where X is negative.
    attributes:
      alpha: {type: float, default: 0.01}
    lowering: leaky_relu

  - <<: *float
    name: HardSigmoid
    version: 22
    doc: alpha * X + beta, held between 0 and 1.
    attributes:
      alpha: {type: float, default: 0.2}
      beta: {type: float, default: 0.5}
    lowering: hard_sigmoid

  - <<: *float
    name: HardSwish
    version: 22
    doc: X times (X / 6 + 0.5) held between 0 and 1.
    lowering: hard_swish

  - <<: *float
    name: Gelu
    version: 20
    doc: X times the standard normal distribution function at X.
    attributes:
      approximate: {type: text, default: none, values: [none, tanh], doc: With tanh the usual cubic fit replaces erf.}
    lowering: gelu

  - name: Clip
    version: 13
    doc: Holds each element between two scalars. Where min is above max, the result is max.
    types: {T: [number]}
    inputs:
      input: T
      min: {type: T, optional: true}
      max: {type: T, optional: true}
    outputs: {output: T}
    shape: clip

  - name: Cast
    version: 25
    doc: Converts each element. A float becomes an integer by rounding toward zero.
    types: {T: [any]}
    inputs: {input: T}
    outputs: {output: {type_from: to}}
    attributes:
      to: {type: int, required: true, doc: "The new element type, by its ONNX number."}
      saturate: {type: int, default: 1, doc: For 8-bit floats only.}
      round_mode: {type: text, default: up, values: [up, down, nearest], doc: For 8-bit floats only.}
    shape: same
