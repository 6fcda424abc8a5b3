// The vector kernels. kernels.cpp builds one table of them for each instruction set.
// None of them starts threads, allocates, or touches memory outside the ranges that it is given.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "tenon/sdk/activation.hpp"

namespace tenon::cpu {

// sdk::Activation, and then times `scale` plus `shift`. Those two are not for a clamp.
struct Activation {
  using Kind = sdk::Activation::Kind;

  static Activation of(const sdk::Activation& plain) { return {plain.kind, plain.alpha, plain.beta}; }
  bool is_clamp_at_most() const { return kind == Kind::kNone || kind == Kind::kClamp; }

  Kind kind = Kind::kNone;
  float alpha = 0;
  float beta = 0;
  float scale = 1;
  float shift = -0.0F;  // which changes no sign
};

// ---- Products. They count in words of 32 bits: a float, two bf16, or some quantised numbers.

inline constexpr int64_t kMostPanelWidth = 64;
inline constexpr int64_t kTileRows = 24;  // a product is quickest with a multiple of this many rows

// A core reads memory far more quickly from a few places in turn than from one.
inline constexpr int64_t kMostStreams = 4;

// A piece of a row of A, `offset` words from that row's start.
struct Segment {
  int64_t offset;
  int64_t length;
  int64_t skipped;  // how many lines before its own meet nothing; 0 for codes
};

// How a panel holds compact weights. After its bias it has a line of factors, by which its columns are scaled. Lines of
// half floats follow, or for codes of 2, 4 or 8 bits, blocks: a line of scales, one of zero points, and lines of words.
struct Coding {
  enum class Zeros : uint8_t { kMiddle, kBytes, kFloats };  // the first have no line

  int64_t bits = 0;  // 0 for weights that aren't compact
  int64_t block = 0;
  bool is_bf16 = false;         // with 16 bits
  bool has_f16_scales = false;  // and otherwise f32
  Zeros zeros = Zeros::kMiddle;
  const float* codebook = nullptr;  // what each of 16 codes stands for, in place of a zero point

  // In bytes for each column of a block.
  int64_t zeros_offset() const { return has_f16_scales ? 2 : 4; }
  int64_t codes_offset() const {
    return zeros_offset() + (zeros == Zeros::kFloats ? 4 : zeros == Zeros::kBytes ? 1 : 0);
  }
  int64_t block_bytes() const { return codes_offset() + block * bits / 8; }
};

inline constexpr int64_t kByteGroup = 32;

// So many elements of a row of A, rounded to bytes, in the order in which a word of codes gives up its fields.
struct ByteGroup {
  std::array<int32_t, kByteGroup / 4> words;
  float scale;
  float sum;  // of the bytes
};

// C = activation(A * B + bias + residual), for some rows and one panel of columns. A is never packed: a row of it is a
// list of segments, so that it can be a row of a matrix or a convolution's window alike.
struct PanelProduct {
  std::span<const float* const> rows;
  std::span<const Segment> segments;

  // The bias, then a line for each word of a row of A. Each line has Kernels::panel_width columns.
  const float* panel;
  int64_t columns;  // how many of those count

  float* c;
  const float* residual;  // NULL, or laid out as `c`
  int64_t c_stride;
  Activation activation;

  int64_t slice_depth;  // how many lines every row meets before the next lines; a multiple of 16
  Coding coding;
};

// ---- Products of bytes. A's are unsigned, the weights are signed, and the sums are exact.

// Turns sums into (sum + bias) * scale + shift. Each list has an entry for each column, and room for a whole panel.
struct Rescaling {
  const int32_t* biases = nullptr;
  const float* scales = nullptr;  // NULL leaves the results in `reals` as i32
  const float* shifts = nullptr;
  float* reals = nullptr;
  const float* residual = nullptr;  // NULL, or laid out as `reals`
  uint8_t* codes = nullptr;         // in place of those two: the results are rounded, and `zero` is added
  int32_t zero = 0;
  int64_t stride = 0;
  Activation activation;  // for codes, a clamp at most

  // The same, from some row and column on.
  Rescaling from(int64_t row, int64_t column) const {
    const auto past = [](auto* data, int64_t count) { return data != nullptr ? data + count : nullptr; };
    const int64_t at = row * stride + column;
    return {past(biases, column),
            past(scales, column),
            past(shifts, column),
            past(reals, at),
            past(residual, at),
            past(codes, at),
            zero,
            stride,
            activation};
  }
};

// A word of a row of A that meets a second vector of weights, which holds what didn't fit in its line.
struct Spill {
  uint16_t run;
  uint16_t word;
};

inline constexpr int64_t kSkippedRun = INT64_MIN;

// The sums of (A - zero) * B, for some rows and some panels of columns. A row of A is a list of runs of one length.
struct ByteProduct {
  std::span<const uint8_t* const> rows;
  std::span<const int64_t> runs;  // in bytes from the row's start, or kSkippedRun
  int64_t run_words;
  int32_t zero;

  const int8_t* lines;  // a panel has one for each word of a row, with that word's weights for each column in turn
  const int32_t* column_sums;  // of the weights that are not skipped
  int64_t columns;
  const int32_t* spill_starts;  // for each vector of columns, and the one after, where its spills begin in these two
  const Spill* spills;
  const int8_t* spilled;

  Rescaling rescaling;
};

struct ByteMultiplier {
  void (*multiply)(const ByteProduct& product) = nullptr;
  int64_t per_word = 0;  // below 4, A has been through Kernels::widen_bytes

  // Unless this is 0, each half of so many words of a run is added up in 16 bits. Its positive weights must then come
  // to at most 128, and so must its negative ones.
  int64_t summed_words = 0;
  double most_spills = 0;  // for each vector of a line; with more, the next multiplier is quicker
};

// ---- Winograd's F(4x4, 3x3): a tile of 4x4 outputs from 6x6 inputs, with 36 products in place of 144.

inline constexpr int64_t kWinogradPoints = 36;
inline constexpr int64_t kMostWinogradTiles = 64;

// One matrix for each point, with a row for each tile.
struct WinogradMatrices {
  float* data;
  int64_t row_stride;
  int64_t point_stride;
};

struct WinogradPanel {
  WinogradMatrices inputs;
  int64_t tiles;
  int64_t channels;
  const float* lines;  // as a direct convolution has them: by tap, then by channel
  int64_t columns;
  int64_t slice_depth;
  float* filters;         // scratch for 6 * (slice_depth + 1) lines
  WinogradMatrices sums;  // its rows are panel_width apart
};

struct WinogradTile {
  const float* sums = nullptr;
  int64_t point_stride = 0;
  const float* bias = nullptr;
  int64_t columns = 0;
  float* c = nullptr;
  const float* residual = nullptr;
  int64_t row_stride = 0;
  int64_t pixel_stride = 0;
  int64_t height = 0;  // how much of the tile lies inside the output
  int64_t width = 0;
  Activation activation;
};

// ---- Sliding windows that treat each channel by itself.

// One position of a sliding window.
struct Tap {
  int64_t offset;  // in elements, from the start of the input
  int64_t index;   // within the kernel
};

// Neighbouring outputs, with their channels last, whose windows have the same taps.
template <class T>
struct WindowRunOf {
  const T* input = nullptr;
  std::span<const Tap> taps;  // of the first output
  int64_t input_step = 0;     // in elements, from one output's window to the next
  T* output = nullptr;
  int64_t count = 0;
  int64_t channels = 0;
};
using WindowRun = WindowRunOf<float>;

// Outputs of a depthwise convolution that lie in a row, with their channels last. Steps are in elements.
struct DepthwiseRow {
  const float* input = nullptr;  // the first of the rows that the kernel meets
  int64_t height = 0;            // how many there are
  int64_t row_step = 0;
  int64_t input_count = 0;  // of each row
  int64_t input_step = 0;
  int64_t padding = 0;  // how many inputs before a row's first the first window begins
  const float* bias = nullptr;
  const float* weights = nullptr;  // a line of `channels` for each tap of those rows
  int64_t channels = 0;
  float* output = nullptr;
  int64_t count = 0;
  int64_t output_step = 0;
  Activation activation;
};
using DepthwiseKernel = void (*)(const DepthwiseRow& row);

// ---- Rows.

enum class Arithmetic { kAdd, kSubtract, kMultiply, kDivide, kMaximum, kMinimum, kSlope /* PRelu */ };
enum class Comparison { kLess, kLessOrEqual, kEqual };
enum class Fold { kSum, kMean, kProduct, kMax, kMin };

// Elements are `step` apart, and rows `stride`. A step is not negative; 0 and 1 are quick.
struct Strided {
  const float* data = nullptr;
  int64_t step = 0;
  int64_t stride = 0;
};

struct Extent {
  int64_t rows;
  int64_t count;
};

// One head's keys or values.
struct CacheRows {
  const float* data;
  int64_t count;
  int64_t size;
  int64_t stride;
};

// One of a batch in a recurrent layer. The first four lists have each gate in turn, in ONNX's order.
struct Cell {
  enum class Kind {
    kRnn,
    kLstm,
    kGruReset,   // only writes to `memory` what the last gate's weights are to meet
    kGru,        // follows that
    kLinearGru,  // with linear_before_reset
  };

  Kind kind;
  int64_t size;
  const float* inputs;
  const float* input_bias;
  const float* recurrent;
  const float* recurrent_bias;
  float* hidden;
  float* memory;
};

using Box = std::array<float, 5>;  // its least two coordinates, its greatest two, and its area

// q stands for (q - zero) * scale. Its code is q, or if it is signed q + 128.
struct Quantization {
  float scale = 1;
  int32_t zero = 0;
  bool is_signed = false;
  bool holds_codes = false;  // memory has each q's code, and otherwise q

  int32_t code_of_zero() const { return zero + (is_signed ? 128 : 0); }
  int32_t flip() const { return is_signed && !holds_codes ? 128 : 0; }
};

// The sum or the product of two codes, each times a scale plus a shift. It is clamped and rounded, and `zero` is added.
struct CodeArithmetic {
  bool multiplies = false;
  std::array<float, 2> scales{};
  std::array<float, 2> shifts{};
  Activation clamp;
  int32_t zero = 0;
};

using ByteTable = std::array<uint8_t, 256>;

struct Kernels {  // NOLINT(*-member-init): each instruction set has one constant table
  const char* isa;
  int64_t lanes;  // of 32 bits, in a vector
  int64_t panel_width;

  void (*multiply_floats)(const PanelProduct& product);
  void (*multiply_bf16)(const PanelProduct& product);                   // NULL if the processor has no such instruction
  void (*floats_to_bf16)(const float* x, int64_t count, float* words);  // the last word is padded with zeros

  std::array<ByteMultiplier, 3> byte_multipliers;  // the quickest first, up to one that has no summed words
  void (*widen_bytes)(const uint8_t* x, int64_t count, void* words);
  void (*rescale)(const float* sums, Extent extent, const Rescaling& how);  // of dense whole numbers

  // For coded weights whose blocks are whole groups. A row of A is then a list of groups, and a segment counts those.
  // Both are NULL where this is no quicker than multiply_floats.
  void (*round_to_bytes)(const float* x, int64_t count, int64_t bits, ByteGroup* groups);
  void (*multiply_rounded)(const PanelProduct& product);

  // One row of one segment meets up to kMostStreams panels side by side. For f32 and half floats, and for codes if the
  // row is rounded.
  void (*multiply_streams)(std::span<const PanelProduct> products);

  // The first `depth` lines of a panel of half floats, times its factors.
  void (*widen_panel)(const float* panel, int64_t depth, bool is_bf16, float* lines);

  // The half floats may be unaligned.
  void (*widen)(const void* x, bool is_bf16, float* y, int64_t count);
  void (*narrow)(const float* x, bool is_bf16, void* y, int64_t count);

  void (*winograd_input)(const std::array<const float*, kWinogradPoints>& pixels, int64_t channels, float* row,
                         int64_t point_stride);
  void (*winograd_multiply)(const WinogradPanel& panel);
  bool (*winograd_output)(const WinogradTile& tile);  // false if a sum is not finite

  // `weights` has the bias, then a line for each tap of the kernel. Each line has `run.channels` elements.
  void (*depthwise)(const WindowRun& run, const float* weights, const Activation& activation);
  DepthwiseKernel (*find_depthwise)(int64_t width, int64_t stride, int64_t channels);  // quicker than that, or NULL
  void (*max_pool)(const WindowRun& run);
  void (*max_pool_codes)(const WindowRunOf<uint8_t>& run);
  void (*sum_pool)(const WindowRun& run, float factor);

  // In these, `y` is dense and may be the same as an input.
  void (*activate)(const Activation& activation, const float* x, float* y, int64_t count);
  void (*arithmetic)(Arithmetic op, const Strided& a, const Strided& b, float* y, Extent extent);
  void (*compare)(Comparison op, const Strided& a, const Strided& b, uint8_t* y, int64_t count);
  void (*select)(const uint8_t* condition, const Strided& a, const Strided& b, float* y, int64_t count);
  void (*blend)(std::span<const float* const> lines, const float* weights, float* y, int64_t count);
  void (*softmax)(const float* x, float* y, int64_t count);

  // Softmax of x * scale + mask, in place, but for its last step: `factors` gets what each row is to be multiplied by.
  void (*weigh_scores)(float* x, Extent extent, float scale, const Strided& mask, float* factors);

  // A piece of a Softmax, in place. Raises `largest` to the row's, writes exp(x - largest), and returns the sum of
  // those.
  float (*weigh_piece)(float* x, int64_t count, float& largest);

  // For `count` queries, which are dense, as `y` is. Each has a row of scores or weights, and those are `stride` apart.
  void (*score_keys)(const CacheRows& keys, const float* queries, int64_t count, float* scores, int64_t stride);
  void (*mix_values)(const CacheRows& values, const float* weights, int64_t count, int64_t stride, float* y);

  void (*layer_norm)(const float* x, const float* scale, const float* bias /* may be NULL */, float epsilon, float* y,
                     int64_t count);
  void (*rms_norm)(const float* x, const float* scale, float epsilon, float* y, int64_t count);

  // For any fold but a product. The second folds each column into its entry of `results`.
  double (*fold_row)(Fold fold, const float* x, int64_t count);
  void (*fold_columns)(Fold fold, const float* x, int64_t stride, Extent extent, double* results);

  // Of each column of a few dense rows.
  void (*sum_reals)(const float* x, Extent extent, float* sums);
  void (*sum_codes)(const uint8_t* x, Extent extent, float* sums);

  void (*update_cell)(const Cell& cell);

  // Whether the intersection over union with any other is above `most`. They lie field by field, `stride` apart,
  // with room for whole vectors.
  bool (*overlaps_any)(const Box& box, const float* others, int64_t stride, int64_t count, float most);

  std::pair<float, float> (*find_range)(const float* x, int64_t count);  // which includes 0; NaN if an element is
  void (*quantize)(const float* x, const Quantization& how, uint8_t* y, int64_t count);
  void (*dequantize)(const uint8_t* x, const Quantization& how, float* y, int64_t count);
  void (*combine_codes)(const CodeArithmetic& how, const uint8_t* a, const uint8_t* b, uint8_t* y, int64_t count);
  void (*look_up)(const ByteTable& table, const uint8_t* x, uint8_t* y, int64_t count);

  // y[column * y_stride + row] = x[row * x_stride + column], for any elements of four bytes. `x` may be unaligned.
  void (*transpose)(const void* x, int64_t x_stride, void* y, int64_t y_stride, Extent extent);
};

// Those that this processor can run, the best first. Never empty.
std::vector<const Kernels*> available_kernels();

}  // namespace tenon::cpu
