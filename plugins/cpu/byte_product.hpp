// A convolution of codes with packed bytes, shared between threads. With no spatial axes it is a matrix product.
#pragma once

#include "clipped_windows.hpp"

namespace tenon::cpu {

struct ByteRows {
  const uint8_t* a;  // widened, if the weights' multiplier wants that
  Loop rows;         // its operands: the row's number, and its offset in elements
  std::span<const int64_t> runs;
  int32_t zero;
};

// Each matrix has channels of the rows and columns of the results to itself.
void multiply_bytes(const Context& context, const ByteRows& left, const ByteWeights& weights, int64_t first_matrix,
                    int64_t matrices, const Rescaling& how);

class ByteConvolution {
 public:
  // `x` has a batch, channels, and the window's axes, in any layout.
  ByteConvolution(const Context& context, const ByteWeights& weights, View x, sdk::Window window, Scratch& scratch);

  // How many taps of a kernel lie side by side in the input.
  static int64_t taps_in_a_run(NodeView conv, DimsView filters);

  // `zero` is the code of zero. The results have their channels last.
  void run(const Context& context, int32_t zero, const Rescaling& how) const;

 private:
  const uint8_t* gather(const Context& context, uint8_t zero) const;
  void list_runs() const;

  const ByteWeights& weights_;
  View x_;
  sdk::Window window_;
  int64_t element_bytes_;
  View padded_;
  bool copies_;
  uint8_t* widened_ = nullptr;
  int64_t* runs_;
  std::optional<ClippedWindows> clipped_;
};

}  // namespace tenon::cpu
