# Ops that use or find indexes. A negative index counts from the end; one out of range is an error.
ops:
  - &gather
    name: Gather
    version: 13
    doc: Replaces an axis of the data by the slices that the indices pick.
    types: {T: [any], Tind: [i32, i64]}
    inputs: {data: T, indices: Tind}
    outputs: {output: T}
    attributes:
      axis: {type: int, default: 0}
    shape: gather

  - <<: *gather
    name: GatherElements
    doc: For each index, the element at the index's own position, but with the index as its place along an axis.
    shape: gather_elements

  - name: GatherND
    version: 13
    doc: The slices that are picked by the tuples along the last axis of the indices.
    types: {T: [any]}
    inputs: {data: T, indices: i64}
    outputs: {output: T}
    attributes:
      batch_dims: {type: int, default: 0, doc: Leading axes that the data and the indices share.}
    shape: gather_nd

  - name: NonZero
    version: 13
    doc: The positions of the elements that are not zero, as [rank, count].
    types: {T: [any]}
    inputs: {X: T}
    outputs: {Y: i64}
    shape: non_zero
    dynamic: true
