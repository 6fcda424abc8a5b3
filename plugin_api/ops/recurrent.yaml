# Recurrent layers. With layout 1 the batch comes before the time and the direction in X, Y and the states.
ops:
  - &rnn
    name: RNN
    version: 22
    doc: A layer with one gate.
    example: X=3,1,2 W=1,2,2 R=1,2,2
    types: {T: [float]}
    inputs:
      X: {type: T, doc: "[time, batch, inputs]"}
      W: {type: T, doc: "[directions, gates * hidden, inputs]"}
      R: {type: T, doc: "[directions, gates * hidden, hidden]"}
      B: {type: T, optional: true, doc: "[directions, 2 * gates * hidden]: the bias of W, then that of R."}
      sequence_lens: {type: i32, optional: true, doc: Y is zero beyond each batch's length.}
      initial_h: {type: T, optional: true, doc: "[directions, batch, hidden]"}
    outputs:
      Y: {type: T, optional: true, doc: "[time, directions, batch, hidden]"}
      Y_h: {type: T, optional: true}
    attributes: &attributes
      activation_alpha: {type: floats}
      activation_beta: {type: floats}
      activations: {type: texts, doc: For each direction in turn.}
      clip: {type: float, doc: Bounds what goes into each gate's activation.}
      direction: {type: text, default: forward, values: [forward, reverse, bidirectional]}
      hidden_size: {type: int}
      layout: {type: int, default: 0}
    shape: recurrent
    lowering: recurrent

  - <<: *rnn
    name: GRU
    doc: A layer with an update, a reset and a hidden gate, in that order.
    example: X=3,1,2 W=1,6,2 R=1,6,2
    attributes:
      <<: *attributes
      linear_before_reset: {type: int, default: 0}

  - <<: *rnn
    name: LSTM
    doc: A layer with an input, an output, a forget and a cell gate, in that order.
    example: X=3,1,2 W=1,8,2 R=1,8,2
    inputs:
      X: T
      W: T
      R: T
      B: {type: T, optional: true}
      sequence_lens: {type: i32, optional: true}
      initial_h: {type: T, optional: true}
      initial_c: {type: T, optional: true}
      P: {type: T, optional: true, doc: "[directions, 3 * hidden]: how much the first three gates see of the cell."}
    outputs:
      Y: {type: T, optional: true}
      Y_h: {type: T, optional: true}
      Y_c: {type: T, optional: true}
    attributes:
      <<: *attributes
      input_forget: {type: int, default: 0, doc: With 1 the forget gate is one minus the input gate.}
