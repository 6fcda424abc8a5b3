# Ops that copy elements to places that depend on shapes alone.
ops:
  - name: Transpose
    version: 25
    doc: Reorders the axes.
    types: {T: [any]}
    inputs: {data: T}
    outputs: {transposed: T}
    attributes:
      perm: {type: ints, doc: The old axis for each new one. Without it the axes are reversed.}
    shape: transpose
    moves: T

  - name: Concat
    version: 13
    doc: Joins tensors along an axis.
    types: {T: [any]}
    inputs: {inputs: {type: T, variadic: true}}
    outputs: {concat_result: T}
    attributes:
      axis: {type: int, required: true}
    shape: concatenate
    moves: T

  - name: Split
    version: 18
    doc: Cuts a tensor along an axis, into parts of the given sizes, or into equal ones with a shorter last.
    types: {T: [any]}
    inputs:
      input: T
      split: {type: i64, optional: true, at_bind: true}
    outputs: {outputs: {type: T, variadic: true}}
    attributes:
      axis: {type: int, default: 0}
      num_outputs: {type: int}
    shape: split
    moves: T

  - name: Slice
    version: 13
    doc: Takes a strided range of each given axis. Negative bounds count from the end, and bounds are clamped.
    types: {T: [any], Tind: [i32, i64]}
    inputs:
      data: T
      starts: {type: Tind, at_bind: true}
      ends: {type: Tind, at_bind: true}
      axes: {type: Tind, optional: true, at_bind: true}
      steps: {type: Tind, optional: true, at_bind: true}
    outputs: {output: T}
    shape: slice
    moves: T

  - name: Expand
    version: 13
    doc: Broadcasts a tensor against a shape.
    types: {T: [any]}
    inputs:
      input: T
      shape: {type: i64, at_bind: true}
    outputs: {output: T}
    shape: expand
    moves: T

  - name: Tile
    version: 13
    doc: Repeats a tensor along each axis.
    example: repeats=2,2
    types: {T: [any]}
    inputs:
      input: T
      repeats: {type: i64, at_bind: true}
    outputs: {output: T}
    shape: tile
    moves: T

  - name: Pad
    version: 25
    doc: Adds elements around each axis, or crops it where an amount is negative.
    example: pads=1,1,1,1
    types: {T: [any], Tind: [i32, i64]}
    inputs:
      data: T
      pads: {type: i64, at_bind: true, doc: "The amount before each axis, then the amount after each."}
      constant_value: {type: T, optional: true}
      axes: {type: Tind, optional: true, at_bind: true}
    outputs: {output: T}
    attributes:
      mode: {type: text, default: constant, values: [constant, reflect, edge, wrap]}
    shape: pad
    moves: T

  - name: Trilu
    version: 14
    doc: Keeps the upper or lower triangle of each matrix, and zeroes the rest.
    types: {T: [any]}
    inputs:
      input: T
      k: {type: i64, optional: true, at_bind: true, doc: How far above the main diagonal the edge lies.}
    outputs: {output: T}
    attributes:
      upper: {type: int, default: 1}
    shape: trilu
    moves: T

  - name: CenterCropPad
    version: 18
    doc: Crops some axes, or pads them with zeros, on both sides alike.
    example: shape=1,3
    types: {T: [any], Tind: [i32, i64]}
    inputs:
      input_data: T
      shape: {type: Tind, at_bind: true}
    outputs: {output_data: T}
    attributes:
      axes: {type: ints}
    lowering: center_crop_pad
    moves: T

  - name: StridedSlice
    domain: tenon
    version: 1
    doc: Indexes as NumPy does. Entry i of the lists is begin:end:stride, unless bit i of a mask makes it something else.
    types: {T: [any], Tind: [i32, i64]}
    inputs:
      data: T
      begin: {type: Tind, at_bind: true}
      end: {type: Tind, at_bind: true}
      strides: {type: Tind, optional: true, at_bind: true}
    outputs: {output: T}
    attributes:
      begin_mask: {type: int, default: 0, doc: The range starts as early as it can.}
      end_mask: {type: int, default: 0, doc: The range ends as late as it can.}
      ellipsis_mask: {type: int, default: 0, doc: The entry stands for all the axes that no other does.}
      new_axis_mask: {type: int, default: 0, doc: The entry adds an axis of size 1.}
      shrink_axis_mask: {type: int, default: 0, doc: "The entry picks the element at begin, and drops the axis."}
    lowering: strided_slice
    moves: T
