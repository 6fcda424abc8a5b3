# Ops that fill new tensors.
ops:
  - name: ConstantOfShape
    version: 25
    doc: A tensor of the given shape, filled with one value.
    inputs: {input: {type: i64, at_bind: true}}
    outputs: {output: {type_from: value}}
    attributes:
      value: {type: tensor, required: true, doc: One element. The importer supplies an f32 zero where a model has none.}
    shape: constant_of_shape

  - name: Range
    version: 11
    doc: The numbers from start, in steps of delta, up to but not including limit.
    example: limit=100
    types: {T: [f32, f64, i16, i32, i64]}
    inputs:
      start: {type: T, at_bind: true}
      limit: {type: T, at_bind: true}
      delta: {type: T, at_bind: true}
    outputs: {output: T}
    shape: range

  - name: OneHot
    version: 11
    doc: Adds an axis of size depth, which is "on" at each index and "off" elsewhere.
    example: values=2
    types: {T1: [number], T2: [number], T3: [any]}
    inputs:
      indices: {type: T1, doc: One that is out of range leaves its whole line off.}
      depth: {type: T2, at_bind: true}
      values: {type: T3, doc: "[off, on]"}
    outputs: {output: T3}
    attributes:
      axis: {type: int, default: -1}
    shape: one_hot
    moves: T3

  - name: EyeLike
    version: 22
    doc: A matrix of the input's shape, with ones on a diagonal and zeros elsewhere.
    types: {T: [number, bool]}
    inputs: {input: T}
    outputs: {output: {type: T, type_from: dtype}}
    attributes:
      dtype: {type: int}
      k: {type: int, default: 0, doc: How far above the main diagonal the ones lie.}
    lowering: eye_like
