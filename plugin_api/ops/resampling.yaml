# Ops that read a tensor between its elements.
ops:
  - name: Resize
    version: 19
    doc: Changes the size of some axes, by interpolating along each in turn.
    types: {T1: [any], T2: [float]}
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
