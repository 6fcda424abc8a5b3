// The vector kernels. kernels.cpp builds one table of them for each instruction set.
// None of them starts threads, allocates, or touches memory outside the ranges that it is given.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tenon/sdk/activation.hpp"

namespace tenon::cpu {

using sdk::Activation;

// ---- Products. They count in words of 32 bits: a float, two bf16, or Kernels::bytes_per_word quantised numbers.

inline constexpr int64_t kMostPanelWidth = 64;
inline constexpr int64_t kTileRows = 24;  // a product is quickest with a multiple of this many rows

// A core reads memory far more quickly from a few places in turn than from one.
inline constexpr int64_t kMostStreams = 4;

// A piece of a row of A, `offset` words from that row's start.
struct Segment {
  int64_t offset;
  int64_t length;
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

// Turns the i32 sums of a panel into (sum - offset - zero * row_sum) * scale + shift, in place.
struct PanelSums {
  float* c = nullptr;
  const float* residual = nullptr;
  int64_t c_stride = 0;
  int64_t rows = 0;
  int64_t columns = 0;
  const int32_t* offsets = nullptr;  // these four have panel_width elements
  const int32_t* zeros = nullptr;
  const float* scales = nullptr;  // NULL leaves the results as i32
  const float* shifts = nullptr;
  const int32_t* row_sums = nullptr;  // NULL if every zero is 0
  Activation activation;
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
struct WindowRun {
  const float* input;
  std::span<const Tap> taps;  // of the first output
  int64_t input_step;         // in elements, from one output's window to the next
  float* output;
  int64_t count;
  int64_t channels;
};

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

// q stands for (q - zero) * scale.
struct Quantization {
  float scale = 1;
  int32_t zero = 0;
  bool is_signed = false;
};

struct Kernels {
  const char* isa;
  int64_t panel_width;
  int64_t bytes_per_word;  // A is u8, u16 or u32. A line has this many i8 for each column.

  void (*multiply_floats)(const PanelProduct& product);
  void (*multiply_bytes)(const PanelProduct& product);  // into i32, with no residual or activation
  void (*multiply_bf16)(const PanelProduct& product);   // NULL if the processor has no such instruction
  void (*finish_sums)(const PanelSums& sums);

  // Each makes one row of words, whose last is padded with zeros. `flip` is xored into each byte.
  void (*bytes_to_words)(const uint8_t* x, int64_t count, uint8_t flip, float* words);
  void (*floats_to_bf16)(const float* x, int64_t count, float* words);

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
  void (*max_pool)(const WindowRun& run);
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

  void (*quantize)(const float* x, const Quantization& how, uint8_t* y, int64_t count);
  void (*dequantize)(const uint8_t* x, const Quantization& how, float* y, int64_t count);

  // y[column * y_stride + row] = x[row * x_stride + column], for any elements of four bytes. `x` may be unaligned.
  void (*transpose)(const void* x, int64_t x_stride, void* y, int64_t y_stride, Extent extent);
};

// Those that this processor can run, the best first. Never empty.
std::vector<const Kernels*> available_kernels();

}  // namespace tenon::cpu
