# Ops on boxes within images.
ops:
  - name: NonMaxSuppression
    version: 11
    doc: For each batch and class, the boxes that overlap no better one by too much, as rows of [batch, class, box].
    example: boxes=1,2,4 scores=1,1,2
    inputs:
      boxes: {type: f32, doc: "[batch, boxes, 4]"}
      scores: {type: f32, doc: "[batch, classes, boxes]"}
      max_output_boxes_per_class: {type: i64, optional: true, doc: 0 if absent.}
      iou_threshold: {type: f32, optional: true}
      score_threshold: {type: f32, optional: true}
    outputs: {selected_indices: i64}
    attributes:
      center_point_box: {type: int, default: 0, doc: "With 0 a box is two corners, and with 1 a centre and a size."}
    shape: non_max_suppression
    dynamic: true

  - name: RoiAlign
    version: 22
    doc: Resamples each box to a fixed size, from several bilinear samples for each new pixel.
    example: X=1,2,4,4 rois=1,4 batch_indices=1
    types: {T: [float]}
    inputs:
      X: T
      rois: {type: T, doc: "Rows of [x1, y1, x2, y2]"}
      batch_indices: i64
    outputs: {Y: T}
    attributes:
      coordinate_transformation_mode: {type: text, default: half_pixel, values: [half_pixel, output_half_pixel]}
      mode: {type: text, default: avg, values: [avg, max]}
      output_height: {type: int, default: 1}
      output_width: {type: int, default: 1}
      sampling_ratio: {type: int, default: 0, doc: Samples along each side of a new pixel; 0 for one in each old pixel.}
      spatial_scale: {type: float, default: 1}
    lowering: roi_align

  - name: MaxRoiPool
    version: 22
    doc: Divides each box into a fixed grid of cells, and takes the maximum of each.
    example: X=1,2,4,4 rois=1,5 pooled_shape=2,2
    types: {T: [float]}
    inputs:
      X: T
      rois: {type: T, doc: "Rows of [batch, x1, y1, x2, y2]"}
    outputs: {Y: T}
    attributes:
      pooled_shape: {type: ints, required: true}
      spatial_scale: {type: float, default: 1}
    lowering: max_roi_pool
