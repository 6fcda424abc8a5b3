// Pieces that the lowerings of several families share.
#pragma once

#include <limits>
#include <numbers>

#include "graph/rewriter.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::core::lowerings {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline double real_of(int64_t number) { return static_cast<double>(number); }

// The type in which a formula with fractions is worked out.
inline tenon_dtype real_type(const Term& x) {
  const tenon_dtype dtype = x.dtype();
  return sdk::is_float(dtype) ? dtype : sdk::dtype_size(dtype) < 4 ? TENON_F32 : TENON_F64;
}

// ---- normalization.cpp

// The axes of `x` from `first` on. Where the model doesn't tell the rank, each run works them out.
Term trailing_axes(const Term& x, int64_t first);

// A list that broadcasts along axis 1 of `x`.
Term per_channel(const Term& list, const Term& x);

// ---- activation.cpp

// By the name of an op, whose float attributes, or Clip's bounds, are `parameters`. An empty name does nothing.
Term activated(const Term& x, std::string_view name, std::span<const float> parameters);

// ---- halving.cpp

// Whether it is a constant matrix that a device may find too large.
bool is_huge(const Term& weight);
Term product_with_transposed_halves(const Term& a, const Term& weight);

// ---- attention.cpp

// Between [batch, length, heads * size] and [batch, heads, length, size].
Term split_heads(const Term& x, int64_t heads);
Term merge_heads(const Term& x);

// ---- microsoft_rotary.cpp

// ONNX's RotaryEmbedding, of as many pairs as the tables have. The heads of `x` are apart.
Term rotated(const Term& x, const Term& cosine, const Term& sine, const Term& positions, bool is_interleaved);

// ---- microsoft_attention.cpp

// The `scale` and `softcap` of one of ONNX Runtime's ops, as ONNX's Attention takes them.
Attributes score_attributes(const Rewriter& r);

// ---- microsoft_quantized.cpp

// The values of bitsandbytes' 16 codes.
std::span<const float> bnb4_codebook(int64_t quant_type);

// ---- packing.cpp

// The fields of `bits` in each byte, the lowest first, along a new last axis.
Term bit_fields(const Term& bytes, int64_t bits);

// The same along the last axis itself, as f32.
Term unpacked(const Term& bytes, int64_t bits);

// The entry of a table of f32 for each code.
Term looked_up(const Term& codes, std::span<const float> entries);

// ---- sampling.cpp

struct Sampling {
  std::string_view mode = "linear";    // or nearest, or cubic
  std::string_view outside = "zeros";  // or border, or reflection
  bool aligns_corners = false;
  const char* combine = "Add";  // joins the weighted neighbours
};

// Reads [images, channels, spatial...] between its pixels. `image` is an i64, and `places` has a position in pixels for
// each spatial axis. They broadcast together, and the result has the channels after that shape.
Term sample(const Term& x, const Term& image, const Terms& places, const Sampling& how);

// ---- quantization.cpp

// A zero point may be absent. The parameters broadcast as they are.
Term centred(const Term& quantized, const Term& zero_point);  // in f32
Term quantized(const Term& units, const Term& zero_point, tenon_dtype dtype, bool saturates = true);

// A scale or a zero point, shaped to broadcast along an axis of `x`, or along its blocks.
Term along(const Term& parameter, const Term& x, int64_t axis, int64_t block = 0);

}  // namespace tenon::core::lowerings
