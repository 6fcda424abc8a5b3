# How Tenon's ops appear in C++, Java and TypeScript. docs/bindings.md has the format.
groups:
  activation: nn
  attention: nn
  binary: math
  control: sequence
  detection: image
  generation: array
  indexing: array
  linear: linalg
  loss: nn
  microsoft_attention: microsoft
  microsoft_experts: microsoft
  microsoft_fused: microsoft
  microsoft_quantized: microsoft
  microsoft_recurrent: microsoft
  movement: array
  normalization: nn
  pooling: nn
  recurrent: nn
  reduction: math
  resampling: image
  shape: array
  unary: math

booleans: [
  align_corners, allowzero, antialias, ceil_mode, center_point_box, channels_last, count_include_pad, detect_negative,
  detect_positive, exclude_outside, exclusive, fmod, input_forget, interleaved, inverse, is_case_sensitive, is_causal,
  keepdims, largest, linear_before_reset, new_axis, noop_with_empty_axes, onesided, periodic, reverse, saturate,
  select_last_index, sorted, training_mode, transA, transB, unidirectional, upper,
]

ops:
  And: {name: LogicalAnd}
  Not: {name: LogicalNot}
  Or: {name: LogicalOr}
  Xor: {name: LogicalXor}
  GeGLU: {name: Geglu}
  SwiGLU: {name: Swiglu}
  com.microsoft.MoE: {name: Moe}
  com.microsoft.QMoE: {name: Qmoe}
  IsNaN: {name: IsNan}
  PRelu: {name: Prelu}
  RandomNormal: {name: Normal}
  RandomNormalLike: {name: NormalLike}
  RandomUniform: {name: Uniform}
  RandomUniformLike: {name: UniformLike}

  Conv: {endpoints: [nn.Conv]}
  ConvTranspose: {endpoints: [nn.ConvTranspose]}
  DeformConv: {endpoints: [nn.DeformConv]}
  Dropout: {endpoints: [nn.Dropout]}
  tenon.FusedConv: {endpoints: [nn.FusedConv]}
  BitCast: {endpoints: [array.BitCast]}
  Cast: {endpoints: [array.Cast, math.Cast]}
  MatMul: {endpoints: [linalg.MatMul, math.MatMul]}
  Relu: {endpoints: [nn.Relu]}
  Sigmoid: {endpoints: [nn.Sigmoid, math.Sigmoid]}
  Tanh: {endpoints: [math.Tanh, nn.Tanh]}
  Where: {endpoints: [array.Where, math.Where]}

  # A scope's `after` and the random ops are made of these.
  tenon.After: {visibility: hidden}
  tenon.Random: {visibility: hidden}

  # Apps have Cast.
  tenon.NarrowConv: {visibility: hidden}
  tenon.NarrowGather: {visibility: hidden}
  tenon.NarrowGemm: {visibility: hidden}
  tenon.NarrowGroupQueryAttention: {visibility: hidden}
  tenon.NarrowMatMul: {visibility: hidden}

  # Apps have Attention.
  tenon.ScaledDotProductAttention: {visibility: hidden}
