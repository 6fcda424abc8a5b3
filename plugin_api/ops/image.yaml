# Ops that rearrange the pixels of [batch, channels, spatial...].
ops:
  - &depth
    name: SpaceToDepth
    version: 13
    doc: Moves each square block of pixels into the channels.
    example: input=4,4,4,4 blocksize=2 block_shape=2,2
    types: {T: [any]}
    inputs: {input: T}
    outputs: {output: T}
    attributes:
      blocksize: {type: int, required: true}
      mode: {type: text, default: DCR, values: [DCR, CRD], since: 28, doc: With CRD the channels of one block are neighbours.}
    lowering: space_to_depth
    moves: T

  - <<: *depth
    name: DepthToSpace
    doc: Spreads channels over square blocks of pixels.
    attributes:
      blocksize: {type: int, required: true}
      mode: {type: text, default: DCR, values: [DCR, CRD], doc: With CRD the channels of one block are neighbours.}
    lowering: depth_to_space

  - <<: *depth
    name: SpaceToBatch
    domain: tenon
    version: 1
    doc: Pads the axes after the first, and makes a batch of each place within their blocks.
    attributes:
      block_shape: {type: ints, required: true, doc: A block's size along axes 1 and on.}
      pads: {type: ints, doc: "Zeros before each of those axes, then zeros after each."}
    lowering: space_to_batch

  - <<: *depth
    name: BatchToSpace
    domain: tenon
    version: 1
    doc: The inverse of SpaceToBatch.
    attributes:
      block_shape: {type: ints, required: true}
      crops: {type: ints, doc: "What to drop before each blocked axis, then what to drop after each."}
    lowering: batch_to_space

  - name: Col2Im
    version: 18
    doc: Puts the windows of a convolution back in their places, and sums where they overlap.
    example: input=1,4,9 image_shape=4,4 block_shape=2,2
    types: {T: [number]}
    inputs:
      input: {type: T, doc: "[batch, channels * taps, windows]"}
      image_shape: {type: i64, at_bind: true}
      block_shape: {type: i64, at_bind: true}
    outputs: {output: T}
    attributes:
      dilations: {type: ints}
      pads: {type: ints}
      strides: {type: ints}
    lowering: col2im

  - name: FromPixels
    domain: tenon
    version: 1
    doc: Rows of RGBA bytes as [1, channels, height, width], each times scale.
    example: pixels=16 layout=2,2,8
    inputs:
      pixels: {type: u8, doc: "Of any shape, with at least (height - 1) * stride + 4 * width bytes."}
      layout: {type: i64, at_bind: true, doc: "The height, the width, and the bytes from one row to the next."}
    outputs: {image: f32}
    attributes:
      channels: {type: int, default: 3, doc: "How many of R, G, B and A to keep."}
      scale: {type: float, doc: 1 / 255 if absent.}
    lowering: from_pixels

  - name: ToPixels
    domain: tenon
    version: 1
    doc: An image of 1, 3 or 4 channels, times scale and rounded, as [height, stride] RGBA bytes. It is opaque unless it has 4.
    example: image=1,3,2,2
    types: {T: [float]}
    inputs:
      image: {type: T, doc: "[1, channels, height, width]"}
      stride: {type: i64, optional: true, at_bind: true, doc: 4 * width if absent. The bytes beyond a row are zero.}
    outputs: {pixels: u8}
    attributes:
      scale: {type: float, default: 255}
    lowering: to_pixels
