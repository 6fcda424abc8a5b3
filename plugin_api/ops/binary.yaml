# Elementwise ops with several inputs, which broadcast as in NumPy.
ops:
  - &arithmetic
    name: Add
    version: 14
    doc: A + B. Integers wrap around.
    types: {T: [number]}
    inputs: {A: T, B: T}
    outputs: {C: T}
    shape: broadcast
  - {<<: *arithmetic, name: Sub, doc: A - B. Integers wrap around.}
  - {<<: *arithmetic, name: Mul, doc: A * B. Integers wrap around.}
  - {<<: *arithmetic, name: Div, doc: "A / B. Integers round toward zero, and dividing one by zero is an error."}

  - <<: *arithmetic
    name: Mod
    version: 13
    doc: The remainder of A / B.
    example: type=i64
    attributes:
      fmod: {type: int, default: 0, doc: "With 1 the result has the sign of A, and with 0 that of B."}
    discontinuous: true

  - name: Pow
    version: 15
    doc: X to the power of Y.
    types: {T: [float, i32, i64], T1: [number]}
    inputs: {X: T, Y: T1}
    outputs: {Z: T}
    shape: broadcast

  - &comparison {<<: *arithmetic, name: Less, version: 13, outputs: {C: bool}, doc: A < B.}
  - {<<: *comparison, name: Greater, doc: A > B.}
  - {<<: *comparison, name: LessOrEqual, version: 16, doc: A <= B.}
  - {<<: *comparison, name: GreaterOrEqual, version: 16, doc: A >= B.}
  - {<<: *comparison, name: Equal, version: 19, types: {T: [number, bool, string]}, doc: A == B.}

  - &logic {<<: *arithmetic, name: And, version: 7, types: {T: [bool]}, doc: True where both are.}
  - {<<: *logic, name: Or, doc: True where either is.}
  - {<<: *logic, name: Xor, doc: True where exactly one is.}

  - &bits {<<: *arithmetic, name: BitwiseAnd, version: 18, types: {T: [signed, unsigned]}, doc: The bits that both have.}
  - {<<: *bits, name: BitwiseOr, doc: The bits that either has.}
  - {<<: *bits, name: BitwiseXor, doc: The bits that exactly one has.}

  - <<: *arithmetic
    name: BitShift
    version: 11
    doc: A, shifted by B bits. A shift by its width or more gives 0.
    types: {T: [unsigned]}
    attributes:
      direction: {type: text, required: true, values: [LEFT, RIGHT]}

  - name: Atan2
    domain: tenon
    version: 1
    doc: The angle of the point (X, Y). It is pi on the negative X axis, and 0 at the origin.
    types: {T: [float]}
    inputs: {Y: T, X: T}
    outputs: {angle: T}
    shape: broadcast
    lowering: angle

  - name: Complex
    domain: tenon
    version: 1
    doc: Complex numbers from their parts.
    types: {P: [f32, f64], T: [c64, c128]}
    inputs: {real: P, imag: P}
    outputs: {Y: T}
    shape: complex

  - &variadic
    name: Max
    version: 13
    doc: The largest of the inputs.
    types: {T: [number]}
    inputs: {data: {type: T, variadic: true}}
    outputs: {output: T}
    shape: broadcast
  - {<<: *variadic, name: Min, doc: The smallest of the inputs.}
  - {<<: *variadic, name: Sum, types: {T: [float]}, doc: The sum of the inputs., lowering: sum}
  - {<<: *variadic, name: Mean, types: {T: [float]}, doc: The mean of the inputs., lowering: mean}

  - name: Where
    version: 16
    doc: X where the condition is true, and Y elsewhere.
    types: {T: [any]}
    inputs: {condition: bool, X: T, Y: T}
    outputs: {output: T}
    shape: broadcast
    moves: T
