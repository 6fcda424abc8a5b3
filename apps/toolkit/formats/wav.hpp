// Uncompressed WAV files. Errors don't name the file.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::toolkit {

inline constexpr int64_t kLeastRate = 1000;
inline constexpr int64_t kMostRate = 768'000;

struct Sound {
  int64_t frames() const { return std::ssize(samples) / channels; }

  int64_t rate = 0;  // in Hz
  int64_t channels = 1;
  std::vector<float> samples;  // frame by frame; full scale is 1
};

Sound decode_wav(std::string_view bytes);

// In 16 bits, which every player reads.
std::string encode_wav(const Sound& sound);

}  // namespace tenon::toolkit
