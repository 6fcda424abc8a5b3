# Ops that read a tensor between its elements.
ops:
  - name: Resize
    version: 19
    doc: Changes the size of some axes, by interpolating along each in turn.
    example: sizes=4,4
    types: {T1: [number, bool], T2: [float]}
    inputs:
      X: T1
      roi: {type: T2, optional: true, at_bind: true, doc: "For tf_crop_and_resize: where each axis starts, then where each ends."}
      scales: {type: f32, optional: true, at_bind: true}
      sizes: {type: i64, optional: true, at_bind: true, doc: Exactly one of scales and sizes has elements.}
    outputs: {Y: T1}
    attributes:
      antialias: {type: int, default: 0, doc: With 1 the filter widens when an axis shrinks.}
      axes: {type: ints}
      coordinate_transformation_mode:
        type: text
        default: half_pixel
        values: [half_pixel, half_pixel_symmetric, pytorch_half_pixel, align_corners, asymmetric, tf_crop_and_resize, tf_half_pixel_for_nn]
      cubic_coeff_a: {type: float, default: -0.75}
      exclude_outside: {type: int, default: 0, doc: With 1 taps beyond an edge count for nothing; with 0 they read the edge.}
      extrapolation_value: {type: float, default: 0}
      keep_aspect_ratio_policy: {type: text, default: stretch, values: [stretch, not_larger, not_smaller]}
      mode: {type: text, default: nearest, values: [nearest, linear, cubic]}
      nearest_mode: {type: text, default: round_prefer_floor, values: [round_prefer_floor, round_prefer_ceil, floor, ceil]}
    shape: resize
    lowering: resize

  - name: GridSample
    version: 22
    doc: Reads X at the places that a grid lists, from -1 at the start of each spatial axis to 1 at its end.
    example: X=1,2,4,4 grid=1,3,3,2
    types: {T1: [number], T2: [float]}
    inputs:
      X: T1
      grid: {type: T2, doc: "[batch, spatial axes of Y..., coordinates], with that of the last axis first."}
    outputs: {Y: T1}
    attributes:
      align_corners: {type: int, default: 0, doc: "With 1 the ends are the outer pixels' centres, and with 0 their edges."}
      mode: {type: text, default: linear, values: [linear, nearest, cubic]}
      padding_mode: {type: text, default: zeros, values: [zeros, border, reflection]}
    lowering: grid_sample

  - name: AffineGrid
    version: 20
    doc: The grid with which GridSample applies each batch's affine matrix.
    example: theta=1,2,3 size=1,2,4,4
    types: {T: [float]}
    inputs:
      theta: T
      size: {type: i64, at_bind: true, doc: The shape of the image that is to be made.}
    outputs: {grid: T}
    attributes:
      align_corners: {type: int, default: 0}
    lowering: affine_grid

  - name: Rotate
    domain: tenon
    version: 1
    doc: Turns [batch, channels, height, width] counter-clockwise, within the same frame.
    example: image=1,2,4,4 radians=
    types: {T: [float, u8]}
    inputs:
      image: T
      radians: {type: f32, doc: "One for all images, or one for each."}
    outputs: {Y: T}
    attributes:
      center: {type: floats, doc: "x and y as fractions of the width and the height; the middle if absent."}
      fill: {type: floats, doc: "What shows where the image isn't, for all channels or for each; 0 if absent."}
      mode: {type: text, default: linear, values: [linear, nearest, cubic]}
    shape: same
    lowering: rotate
