#include "runtime/token_inputs.hpp"

namespace tenon::core {

bool holds_tokens(const Port& input) {
  return input.name == "input_ids" || input.name == "decoder_input_ids" || input.name == "inputs_embeds";
}

bool is_token_mask(const Port& input) {
  return input.name == "attention_mask" && input.dims.size() == 2 && sdk::is_scalar(input.dtype);
}

bool describes_tokens(const Port& input) {
  if (!sdk::is_scalar(input.dtype) || !input.ranked) return false;
  if (input.name == kLastPositionInput || input.name == kPastLengthInput) return true;
  const size_t rank = input.dims.size();
  // A model that also sees pictures has a position in time, one down and one across. For text they are the same.
  if (input.name == "position_ids") return rank == 2 || (rank == 3 && input.dims[0] != kUnknown);
  return is_token_mask(input) || (input.name == "cache_position" && rank == 1) ||
         (input.name == "use_cache_branch" && rank <= 1);
}

Tensor token_input(const Port& input, const TokenSpan& tokens) {
  const auto filled = [&](const Dims& dims, const auto& element) {
    Tensor tensor = Tensor::allocate(input.dtype, dims);
    for (int64_t i = 0, count = sdk::element_count(dims); i < count; ++i)
      sdk::store_as(input.dtype, tensor.data, static_cast<size_t>(i), int64_t{element(i)});
    return tensor;
  };
  if (input.name == kLastPositionInput) return filled({tokens.batch}, [&](int64_t) { return tokens.end() - 1; });
  if (input.name == kPastLengthInput) return Tensor::allocate(input.dtype, Dims{tokens.first, 0});
  if (is_token_mask(input)) return filled({tokens.batch, tokens.end()}, [](int64_t) { return 1; });
  if (input.name == "use_cache_branch")
    return filled(Dims(input.dims.size(), 1), [&](int64_t) { return tokens.first != 0 ? 1 : 0; });
  Dims dims = input.dims;
  dims.back() = tokens.count;
  if (dims.size() > 1) dims[dims.size() - 2] = tokens.batch;
  return filled(dims, [&](int64_t i) { return tokens.first + i % tokens.count; });
}

int64_t hidden_tokens(const Tensor& mask) {
  int64_t zeros = 0;
  for (size_t i = 0, count = static_cast<size_t>(sdk::element_count(mask.dims)); i < count; ++i)
    zeros += sdk::load_as<double>(mask.dtype, mask.data, i) == 0 ? 1 : 0;
  return zeros;
}

}  // namespace tenon::core
