# A quantised element q stands for (q - zero_point) * scale.
ops:
  - name: QuantizeLinear
    version: 25
    doc: x / y_scale + y_zero_point, rounded to even and saturated. Both are for all of x, or for an axis or its blocks.
    example: y_scale=
    types: {T1: [float, i32], T2: [float, i32, f8e8m0], T3: [u8, i8, u16, i16, i32, small]}
    inputs:
      x: T1
      y_scale: T2
      y_zero_point: {type: T3, optional: true}
    outputs: {y: {type: T3, type_from: output_dtype}}
    attributes:
      <<: &layout
        axis: {type: int, default: 1}
        block_size: {type: int, default: 0}
        output_dtype: {type: int, default: 0}
      precision: {type: int, default: 0}
      saturate: {type: int, default: 1, doc: For 8-bit floats only.}
    shape: same
    lowering: quantize
    quantizes: true

  - name: DequantizeLinear
    version: 25
    doc: (x - x_zero_point) * x_scale.
    example: x_scale=
    types: {T1: [u8, i8, u16, i16, i32, small], T2: [float, f8e8m0]}
    inputs:
      x: T1
      x_scale: T2
      x_zero_point: {type: T1, optional: true}
    outputs: {y: {type: T2, type_from: output_dtype}}
    attributes: *layout
    shape: same
    lowering: dequantize
    never_folded: true

  - name: DynamicQuantizeLinear
    version: 11
    doc: Quantises x to bytes whose range just covers it and zero.
    inputs: {x: f32}
    outputs: {y: u8, y_scale: f32, y_zero_point: u8}
    shape: dynamic_quantize
    lowering: dynamic_quantize
    discontinuous: true
    quantizes: true

  - name: MatMulInteger
    version: 10
    doc: The exact MatMul of bytes, less a zero point for all of A or each row, and for all of B or each column.
    types: {T1: [u8, i8], T2: [u8, i8]}
    inputs:
      A: T1
      B: T2
      a_zero_point: {type: T1, optional: true}
      b_zero_point: {type: T2, optional: true}
    outputs: {Y: i32}
    shape: mat_mul
    lowering: mat_mul_integer

  - name: QLinearMatMul
    version: 21
    doc: MatMul from and to quantised matrices.
    types: {T1: [u8, i8, small], T2: [u8, i8, small], T3: [u8, i8, small], TS: [float]}
    inputs: {a: T1, a_scale: TS, a_zero_point: T1, b: T2, b_scale: TS, b_zero_point: T2, y_scale: TS, y_zero_point: T3}
    outputs: {y: T3}
    lowering: quantized_mat_mul
    quantizes: true

  - name: ConvInteger
    version: 10
    doc: The exact Conv of bytes, less a zero point for all of x, and for all of w or each filter.
    example: x=1,2,4,4 w=2,2,3,3
    types: {T1: [u8, i8], T2: [u8, i8]}
    inputs:
      x: T1
      w: T2
      x_zero_point: {type: T1, optional: true}
      w_zero_point: {type: T2, optional: true}
    outputs: {y: i32}
    attributes: &window
      auto_pad: {type: text, default: NOTSET, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
      dilations: {type: ints}
      group: {type: int, default: 1}
      kernel_shape: {type: ints}
      pads: {type: ints}
      strides: {type: ints}
    lowering: conv_integer

  - name: QLinearConv
    version: 10
    doc: Conv from and to quantised tensors.
    example: x=1,2,4,4 w=2,2,3,3 x_scale= x_zero_point= w_scale= w_zero_point= y_scale= y_zero_point=
    types: {T1: [u8, i8], T2: [u8, i8], T3: [u8, i8]}
    inputs:
      x: T1
      x_scale: f32
      x_zero_point: T1
      w: T2
      w_scale: f32
      w_zero_point: T2
      y_scale: f32
      y_zero_point: T3
      B: {type: i32, optional: true, doc: In units of x_scale * w_scale.}
    outputs: {y: T3}
    attributes: *window
    lowering: quantized_conv
    quantizes: true

  - name: Pack
    version: 29
    doc: Packs small numbers into words along an axis, the first in the lowest bits.
    example: bits=4
    types: {T: [u8, u32]}
    inputs: {X: u8}
    outputs: {Y: {type: T, type_from: output_type}}
    attributes:
      <<: &packing
        axis: {type: int, default: -1}
        bits: {type: int, doc: "Of each number, from 1 to 8. Give this, or radix and group_size."}
        group_size: {type: int, doc: So many numbers are the digits of one larger number.}
        radix: {type: int}
      output_type: {type: int, default: 2}
    lowering: pack

  - name: Unpack
    version: 29
    doc: Undoes Pack.
    example: count=4 bits=4
    types: {T: [u8, u32]}
    inputs:
      X: T
      count: {type: i64, at_bind: true, doc: How many numbers there are along the axis.}
    outputs: {Y: u8}
    attributes: *packing
    lowering: unpack

  - name: DequantizePacked
    version: 29
    doc: Decodes the blocks of a GGUF format. Those with codebooks of vectors, iq1 to iq3, are not supported.
    example: x=18 shape=32 format=gguf:q4_0
    types: {T: [float]}
    inputs: {x: u8}
    outputs: {y: {type: T, type_from: output_dtype}}
    attributes:
      format: {type: text, required: true, doc: "Such as gguf:q4_0."}
      output_dtype: {type: int, default: 1}
      shape: {type: ints, required: true}
    lowering: dequantize_gguf
