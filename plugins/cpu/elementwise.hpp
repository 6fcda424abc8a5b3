// The f32 elementwise work that ops run by themselves, and that products absorb.
#pragma once

#include "step.hpp"

namespace tenon::cpu {

// One step of a chain, which changes the value so far.
struct Link {
  Activation activation;
  std::optional<Arithmetic> op;  // in place of the activation
  size_t operand = 0;
  bool is_reversed = false;  // the operand comes first
};

// Of the operands, at most this many may have more than one element.
inline constexpr size_t kMostChainTensors = 3;

inline constexpr size_t kMostChainOperands = 6;

// For those of a chain's operands, and its result, that are codes.
struct ChainCodes {
  std::array<Quantization, kMostChainOperands> operands;
  Quantization result;
};

// Starts with the first operand, and takes each piece through all the links while it is in cache. The operands
// broadcast to `y`, which is dense in some layout. It may be the first of them, if no link reads that.
void run_chain(const Context& context, std::span<const View> operands, std::span<const Link> links, const View& y,
               const ChainCodes& codes = {});

void quantize(const Context& context, const float* x, const Quantization& how, uint8_t* y, int64_t count);
void dequantize(const Context& context, const uint8_t* x, const Quantization& how, float* y, int64_t count);

// As DynamicQuantizeLinear.
Quantization quantize_to_fit(const Context& context, const float* x, uint8_t* y, int64_t count);

}  // namespace tenon::cpu
