// The numbers of tenon.Random, which are the same on every device.
#pragma once

#include <cstdint>

namespace tenon::sdk {

// Maps 32 bits one to one, so that each depends on all of the argument's.
constexpr uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

// An odd multiple of 2^-24, so never 0 or 1.
constexpr float random_fraction(uint64_t key, uint32_t index) {
  const uint32_t bits =
      scramble(scramble(index + scramble(static_cast<uint32_t>(key))) ^ static_cast<uint32_t>(key >> 32));
  return static_cast<float>(bits >> 8 | 1) * 0x1p-24F;
}

}  // namespace tenon::sdk
