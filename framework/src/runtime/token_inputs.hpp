// The inputs that tell a decoder where its new tokens are, for an app that leaves them out.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

struct TokenSpan {
  int64_t batch = 1;
  int64_t first = 0;  // how many tokens came before
  int64_t count = 0;

  int64_t end() const { return first + count; }
};

// The inputs that append_to_concat_caches() adds. The first has the last new token's position for each batch. The
// second is empty, and its first axis counts the earlier tokens, so that arithmetic on shapes can use that number.
inline constexpr const char* kLastPositionInput = "tenon.last_position";
inline constexpr const char* kPastLengthInput = "tenon.past_length";

bool holds_tokens(const Port& input);
bool is_token_mask(const Port& input);

// Whether token_input can make it.
bool describes_tokens(const Port& input);
Tensor token_input(const Port& input, const TokenSpan& tokens);

// The zeros of a mask in host memory.
int64_t hidden_tokens(const Tensor& mask);

}  // namespace tenon::core
