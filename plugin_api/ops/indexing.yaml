# Ops that use or find indexes. A negative index counts from the end; one out of range is an error.
ops:
  - &gather
    name: GatherElements
    version: 13
    doc: For each index, the element at the index's own position, but with the index as its place along an axis.
    types: {T: [any], Tind: [i32, i64]}
    inputs: {data: T, indices: Tind}
    outputs: {output: T}
    attributes:
      axis: {type: int, default: 0}
    shape: gather_elements
    moves: T

  - <<: *gather
    name: Gather
    doc: Replaces an axis of the data by the slices that the indices pick.
    shape: gather
    lowering: halved_gather

  - name: GatherND
    version: 13
    doc: The slices that are picked by the tuples along the last axis of the indices.
    types: {T: [any]}
    inputs: {data: T, indices: i64}
    outputs: {output: T}
    attributes:
      batch_dims: {type: int, default: 0, doc: Leading axes that the data and the indices share.}
    shape: gather_nd
    moves: T

  - name: NonZero
    version: 13
    doc: The positions of the elements that are not zero, as [rank, count].
    types: {T: [number, bool]}
    inputs: {X: T}
    outputs: {Y: i64}
    shape: non_zero
    dynamic: true

  - name: ScatterElements
    version: 18
    doc: A copy of the data, with each update at the place that GatherElements would read for its index.
    types: {T: [any], Tind: [i32, i64]}
    inputs: {data: T, indices: Tind, updates: T}
    outputs: {output: T}
    attributes:
      axis: {type: int, default: 0}
      reduction: &reduction {type: text, default: none, values: [none, add, mul, max, min], doc: With none any one of the updates for a place may win.}
    shape: scatter_elements
    moves: T

  - name: ScatterND
    version: 18
    doc: A copy of the data, with updates in the slices that GatherND would read.
    example: indices=2,1
    types: {T: [any]}
    inputs: {data: T, indices: i64, updates: T}
    outputs: {output: T}
    attributes:
      reduction: *reduction
    shape: scatter_nd
    lowering: scatter_nd
    moves: T

  - name: TensorScatter
    version: 24
    doc: A copy of a cache, with each batch's update written along an axis from its own start.
    example: past_cache=1,2,4,4 update=1,2,1,4
    types: {T: [any]}
    inputs:
      past_cache: T
      update: T
      write_indices: {type: i64, optional: true}
    outputs: {present_cache: T}
    attributes:
      axis: {type: int, default: -2}
      mode: {type: text, default: linear, values: [linear, circular]}
    shape: same
    lowering: tensor_scatter
    moves: T

  - name: SegmentSum
    domain: tenon
    version: 1
    doc: Sums the slices of the data that have the same id. Ids may come in any order, and a negative one is left out.
    example: segment_ids=2
    types: {T: [float, i32, i64], Tind: [i32, i64]}
    inputs:
      data: T
      segment_ids: {type: Tind, doc: With the shape of the data's first axes.}
      num_segments: {type: Tind, at_bind: true}
    outputs: {output: T}
    shape: segment_sum
    lowering: segment_sum

  - name: ReverseSequence
    version: 10
    doc: Reverses the first elements along the time axis, as many as each batch's length says.
    example: sequence_lens=2
    types: {T: [any]}
    inputs: {input: T, sequence_lens: i64}
    outputs: {Y: T}
    attributes:
      batch_axis: {type: int, default: 1}
      time_axis: {type: int, default: 0}
    shape: same
    lowering: reverse_sequence
    moves: T

  - name: TopK
    version: 24
    doc: The K largest or smallest elements along an axis, in order. Of equal ones the first wins, and NaN is largest.
    types: {T: [number]}
    inputs:
      X: T
      K: {type: i64, at_bind: true}
    outputs: {Values: T, Indices: i64}
    attributes:
      axis: {type: int, default: -1}
      largest: {type: int, default: 1}
      sorted: {type: int, default: 1}
    shape: top_k

  - name: Compress
    version: 11
    doc: The slices along an axis, or without one the elements, whose condition is true.
    example: condition=2
    types: {T: [any]}
    inputs: {input: T, condition: bool}
    outputs: {output: T}
    attributes:
      axis: {type: int}
    lowering: compress
    dynamic: true
    moves: T

  - name: Unique
    version: 11
    doc: The distinct slices along an axis, or without one the distinct elements.
    types: {T: [number, bool, string]}
    inputs: {X: T}
    outputs:
      Y: T
      indices: {type: i64, optional: true, doc: Where each first appears.}
      inverse_indices: {type: i64, optional: true}
      counts: {type: i64, optional: true}
    attributes:
      axis: {type: int}
      sorted: {type: int, default: 1, doc: With 0 they keep the order in which they first appear.}
    shape: unique
    dynamic: true
