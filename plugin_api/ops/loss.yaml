# Losses of [batch, classes, ...] against a class for each of [batch, ...].
ops:
  - &loss
    name: NegativeLogLikelihoodLoss
    version: 22
    doc: Minus the input at each target class, times that class's weight.
    example: target=2
    types: {T: [float], Tind: [i32, i64]}
    inputs:
      input: T
      target: Tind
      weight: {type: T, optional: true}
    outputs: {loss: T}
    attributes:
      ignore_index: {type: int, doc: A target that has no weight.}
      reduction: {type: text, default: mean, values: [none, sum, mean]}
    lowering: likelihood_loss

  - <<: *loss
    name: SoftmaxCrossEntropyLoss
    version: 13
    doc: The same for the LogSoftmax of the input.
    outputs:
      output: T
      log_prob: {type: T, optional: true}
    lowering: cross_entropy_loss
