# Ops that read a shape, or give the same elements another one.
ops:
  - name: Shape
    version: 25
    doc: The dimensions from `start` up to `end`. The host answers it; no plugin is asked.
    types: {T: [any]}
    inputs: {data: T}
    outputs: {shape: i64}
    attributes:
      start: {type: int, default: 0}
      end: {type: int}
    shape: shape
    moves: T

  - name: Size
    version: 25
    doc: The number of elements. The host answers it; no plugin is asked.
    types: {T: [any]}
    inputs: {data: T}
    outputs: {size: i64}
    shape: scalar
    moves: T

  - name: Identity
    version: 25
    doc: The input, unchanged. The host removes it; no plugin is asked.
    types: {T: [any]}
    inputs: {input: T}
    outputs: {output: T}
    shape: same
    moves: T

  - name: Reshape
    version: 25
    doc: The same elements in a new shape.
    example: shape=4
    types: {T: [any]}
    inputs:
      data: T
      shape: {type: i64, at_bind: true, doc: "One entry may be -1, for whatever is left. A 0 copies the old dimension."}
    outputs: {reshaped: T}
    attributes:
      allowzero: {type: int, default: 0, doc: With 1 a 0 means an empty axis.}
    shape: reshape
    moves: T

  - name: Flatten
    version: 25
    doc: A matrix, whose rows are the axes before `axis` and whose columns are the rest.
    types: {T: [any]}
    inputs: {input: T}
    outputs: {output: T}
    attributes:
      axis: {type: int, default: 1}
    shape: flatten
    moves: T

  - name: Squeeze
    version: 25
    doc: Removes the given axes of size 1, or all such axes.
    example: data=2,1
    types: {T: [any]}
    inputs:
      data: T
      axes: {type: i64, optional: true, at_bind: true}
    outputs: {squeezed: T}
    shape: squeeze
    moves: T

  - name: Unsqueeze
    version: 25
    doc: Inserts axes of size 1, at positions counted in the result.
    types: {T: [any]}
    inputs:
      data: T
      axes: {type: i64, at_bind: true}
    outputs: {expanded: T}
    shape: unsqueeze
    moves: T
