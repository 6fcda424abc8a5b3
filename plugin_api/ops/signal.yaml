# Spectra. A last axis of 1 holds real numbers, and one of 2 complex ones.
ops:
  - name: DFT
    version: 20
    doc: The discrete Fourier transform along an axis.
    example: input=1,8,1
    types: {T: [float], T2: [i32, i64]}
    inputs:
      input: T
      dft_length: {type: T2, optional: true, at_bind: true, doc: The signal is cut or padded to this.}
      axis: {type: i64, optional: true, at_bind: true, doc: -2 if absent.}
    outputs: {output: T}
    attributes:
      inverse: {type: int, default: 0}
      onesided: {type: int, default: 0, doc: "With 1 the signal is real, and the spectrum is only its first half."}
    shape: dft
    lowering: dft

  - name: STFT
    version: 17
    doc: The spectra of overlapping frames of [batch, length, 1 or 2], as [batch, frames, bins, 2].
    example: signal=1,16,1 frame_length=8
    types: {T: [float], T2: [i32, i64]}
    inputs:
      signal: T
      frame_step: {type: T2, at_bind: true}
      window: {type: T, optional: true}
      frame_length: {type: T2, optional: true, at_bind: true}
    outputs: {output: T}
    attributes:
      onesided: {type: int, default: 1}
    shape: stft
    lowering: stft

  - &window
    name: HannWindow
    version: 17
    doc: A raised cosine that falls to zero.
    types: {T: [i32, i64]}
    inputs: {size: {type: T, at_bind: true}}
    outputs: {output: {type_from: output_datatype}}
    attributes:
      output_datatype: {type: int, default: 1}
      periodic: {type: int, default: 1, doc: With 0 the window is symmetric.}
    lowering: cosine_window
  - {<<: *window, name: BlackmanWindow, doc: A sum of three cosines that falls to zero.}

  - <<: *window
    name: HammingWindow
    doc: alpha - beta * cos, over one period.
    attributes:
      output_datatype: {type: int, default: 1}
      periodic: {type: int, default: 1, doc: With 0 the window is symmetric.}
      alpha: {type: float, since: 29, doc: 25/46 if absent.}
      beta: {type: float, since: 29, doc: 21/46 if absent.}

  - name: MelWeightMatrix
    version: 17
    doc: Triangular filters that are evenly spaced in mels, as [bins of a one-sided spectrum, filters].
    example: dft_length=16 sample_rate= lower_edge_hertz= upper_edge_hertz=
    types: {T1: [i32, i64], T2: [float]}
    inputs:
      num_mel_bins: {type: T1, at_bind: true}
      dft_length: {type: T1, at_bind: true}
      sample_rate: T1
      lower_edge_hertz: T2
      upper_edge_hertz: T2
    outputs: {output: {type_from: output_datatype}}
    attributes:
      output_datatype: {type: int, default: 1}
    lowering: mel_weight_matrix
