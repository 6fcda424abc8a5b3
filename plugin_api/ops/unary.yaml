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
  - {<<: *float, name: Floor, doc: Rounds down., discontinuous: true}
  - {<<: *float, name: Ceil, doc: Rounds up., discontinuous: true}
  - {<<: *float, name: Round, version: 22, doc: "Rounds to the nearest whole number, and a half to the even one.", discontinuous: true}
  - {<<: *float, name: Sin, version: 22, doc: The sine of X radians.}
  - {<<: *float, name: Cos, version: 22, doc: The cosine of X radians.}
  - {<<: *float, name: Atan, version: 22, doc: The inverse tangent.}
  - {<<: *float, name: Expm1, domain: tenon, version: 1, doc: "exp(X) - 1, accurate near zero."}
  - {<<: *float, name: Log1p, domain: tenon, version: 1, doc: "log(1 + X), accurate near zero."}
  - {<<: *float, name: Tan, version: 22, doc: The tangent of X radians., lowering: tangent}
  - {<<: *float, name: Asin, version: 22, doc: The inverse sine., lowering: inverse_sine}
  - {<<: *float, name: Acos, version: 22, doc: The inverse cosine., lowering: inverse_cosine}
  - {<<: *float, name: Sinh, version: 22, doc: The hyperbolic sine., lowering: hyperbolic_sine}
  - {<<: *float, name: Cosh, version: 22, doc: The hyperbolic cosine., lowering: hyperbolic_cosine}
  - {<<: *float, name: Asinh, version: 22, doc: The inverse hyperbolic sine., lowering: area_sine}
  - {<<: *float, name: Acosh, version: 22, doc: The inverse hyperbolic cosine., lowering: area_cosine}
  - {<<: *float, name: Atanh, version: 22, doc: The inverse hyperbolic tangent., lowering: area_tangent}
  - {<<: *float, name: BitwiseNot, version: 18, types: {T: [signed, unsigned]}, doc: Flips each bit., lowering: bitwise_not}
  - {<<: *float, name: Abs, types: {T: [number]}, doc: The magnitude.}
  - {<<: *float, name: Neg, types: {T: [float, signed]}, doc: X with the other sign.}
  - {<<: *float, name: Sign, types: {T: [number]}, doc: "-1, 0 or 1, as X is below, at or above zero.", discontinuous: true}
  - {<<: *float, name: Relu, version: 14, types: {T: [float, signed]}, doc: "max(X, 0)."}
  - {<<: *float, name: Not, version: 1, types: {T: [bool]}, doc: Logical negation.}
  - {<<: *float, name: IsNaN, version: 20, outputs: {Y: bool}, doc: Whether X is not a number.}

  - <<: *float
    name: IsInf
    version: 20
    doc: Whether X is infinite.
    outputs: {Y: bool}
    attributes:
      detect_negative: {type: int, default: 1}
      detect_positive: {type: int, default: 1}
    lowering: is_inf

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
    doc: Converts each element. A float becomes an integer by rounding toward zero. A complex number stays as it is.
    types: {T: [any]}
    inputs: {input: T}
    outputs: {output: {type_from: to}}
    attributes:
      to: {type: int, required: true, doc: "The new element type, by its ONNX number."}
      saturate: {type: int, default: 1, doc: For 8-bit floats only.}
      round_mode: {type: text, default: up, values: [up, down, nearest], doc: For f8e8m0 only.}
    shape: same
    moves: T

  - name: BitCast
    version: 26
    doc: Reads each element's bits as another type of the same width.
    types: {T: [number, bool, small, c64, c128]}
    inputs: {input: T}
    outputs: {output: {type_from: to}}
    attributes:
      to: {type: int, required: true}
    shape: bit_cast

  - &part
    name: Real
    domain: tenon
    version: 1
    doc: The real part, as f32 for c64 and as f64 for c128.
    types: {T: [c64, c128], P: [f32, f64]}
    inputs: {X: T}
    outputs: {Y: P}
    shape: complex_part
  - {<<: *part, name: Imag, doc: The imaginary part.}
