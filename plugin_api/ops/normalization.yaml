# Ops that rescale elements by statistics of their neighbours.
ops:
  - &softmax
    name: Softmax
    version: 13
    doc: exp(input), scaled to sum to 1 along an axis.
    types: {T: [float]}
    inputs: {input: T}
    outputs: {output: T}
    attributes:
      axis: {type: int, default: -1}
    shape: along_axis
    lowering: softmax
  - {<<: *softmax, name: LogSoftmax, doc: The logarithm of Softmax., lowering: log_softmax}

  - name: LayerNormalization
    version: 17
    doc: Gives the axes from `axis` on a mean of 0 and a variance of 1, then scales and shifts them.
    example: Scale=2
    types: {T: [float]}
    inputs:
      X: T
      Scale: T
      B: {type: T, optional: true}
    outputs:
      Y: T
      Mean: {type_from: stash_type, optional: true}
      InvStdDev: {type_from: stash_type, optional: true}
    attributes:
      axis: {type: int, default: -1}
      epsilon: {type: float, default: 1.0e-5, doc: Added to the variance.}
      stash_type: {type: int, default: 1, doc: The element type of the statistics.}
    shape: layer_normalization
    lowering: layer_normalization

  - name: BatchNormalization
    version: 15
    doc: (X - mean) / sqrt(variance + epsilon) * scale + B, with one of each for every channel (axis 1).
    example: scale=2 B=2 input_mean=2 input_var=2
    types: {T: [float], T1: [float], T2: [float]}
    inputs: {X: T, scale: T1, B: T1, input_mean: T2, input_var: T2}
    outputs:
      Y: T
      running_mean: {type: T2, optional: true}
      running_var: {type: T2, optional: true}
    attributes:
      epsilon: {type: float, default: 1.0e-5}
      momentum: {type: float, default: 0.9, doc: The old statistics' share in the running ones.}
      training_mode: {type: int, default: 0, doc: With 1 the statistics are those of X itself.}
    shape: batch_normalization
    lowering: batch_normalization

  - {<<: *softmax, name: Hardmax, doc: "1 at the first maximum along an axis, and 0 elsewhere.", lowering: hardmax, discontinuous: true}

  - &rms
    name: RMSNormalization
    version: 23
    doc: Divides the axes from `axis` on by their root mean square, then scales them.
    types: {T: [float], V: [float]}
    inputs: {X: T, scale: V}
    outputs: {Y: V}
    attributes:
      axis: {type: int, default: -1}
      epsilon: {type: float, default: 1.0e-5}
      stash_type: {type: int, default: 1}
    shape: layer_normalization
    lowering: rms_normalization

  - <<: *rms
    name: SimplifiedLayerNormalization
    version: 1
    doc: ONNX Runtime's name for RMSNormalization.

  - name: InstanceNormalization
    version: 22
    doc: Gives each channel of each batch a mean of 0 and a variance of 1, then scales and shifts it.
    example: input=1,2,4,4 scale=2 B=2
    types: {T: [float]}
    inputs: {input: T, scale: T, B: T}
    outputs: {output: T}
    attributes:
      epsilon: {type: float, default: 1.0e-5}
    shape: same
    lowering: instance_normalization

  - name: GroupNormalization
    version: 21
    doc: The same for groups of channels.
    example: X=1,2,4,4 scale=2 bias=2
    types: {T: [float]}
    inputs: {X: T, scale: T, bias: T}
    outputs: {Y: T}
    attributes:
      epsilon: {type: float, default: 1.0e-5}
      num_groups: {type: int, required: true}
      stash_type: {type: int, default: 1}
    shape: same
    lowering: group_normalization

  - &plain
    name: MeanVarianceNormalization
    version: 13
    doc: Gives some axes a mean of 0 and a variance of 1.
    example: X=1,2,4,4
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    attributes:
      axes: {type: ints, doc: "[0, 2, 3] if absent."}
      epsilon: {type: float, default: 1.0e-9, since: 29, doc: Added to the deviation.}
    shape: same
    lowering: mean_variance_normalization

  - <<: *plain
    name: LpNormalization
    version: 22
    doc: Gives each line along an axis a norm of 1, unless it is all zeros.
    attributes:
      axis: {type: int, default: -1}
      p: {type: int, default: 2}
    lowering: lp_normalization

  - <<: *plain
    name: LRN
    doc: X / (bias + alpha * the mean square over neighbouring channels) to the power of beta.
    attributes:
      alpha: {type: float, default: 0.0001}
      beta: {type: float, default: 0.75}
      bias: {type: float, default: 1}
      size: {type: int, required: true}
    lowering: local_response_normalization
