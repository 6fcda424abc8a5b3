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
