#include "base/sha256.hpp"

#include <bit>

namespace tenon::core {
namespace {

// The first 32 bits of the fractions of the square or cube roots of the first primes, by Newton's method.
template <size_t Count>
constexpr std::array<uint32_t, Count> root_fractions(int degree) {
  std::array<uint32_t, Count> words{};
  int prime = 1;
  for (uint32_t& word : words) {
    for (bool is_prime = false; !is_prime;) {
      ++prime;
      is_prime = true;
      for (int factor = 2; factor < prime; ++factor) is_prime = is_prime && prime % factor != 0;
    }
    double root = prime;
    for (int step = 0; step < 32; ++step) root -= (root - prime / (degree == 2 ? root : root * root)) / degree;
    word = static_cast<uint32_t>(static_cast<uint64_t>(root * 0x1p32));
  }
  return words;
}

constexpr auto kFirstState = root_fractions<8>(2);
constexpr auto kRoundWords = root_fractions<64>(3);

}  // namespace

Sha256::Sha256() : state_(kFirstState) {}

void Sha256::add(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t filled = length_ % block_.size();
    const size_t count = bytes.copy(block_.data() + filled, block_.size() - filled);
    bytes.remove_prefix(count);
    length_ += count;
    if (filled + count == block_.size()) compress();
  }
}

std::string Sha256::finish() {
  const uint64_t bits = 8 * length_;
  std::string padding = '\x80' + std::string((119 - length_ % 64) % 64, '\0');
  for (int shift = 56; shift >= 0; shift -= 8) padding += static_cast<char>(bits >> shift);
  add(padding);
  std::string text;
  for (const uint32_t word : state_) {
    for (int shift = 28; shift >= 0; shift -= 4) text += "0123456789abcdef"[word >> shift & 15];
  }
  return text;
}

void Sha256::compress() {
  using std::rotr;
  std::array<uint32_t, 64> words{};
  for (size_t i = 0; i < block_.size(); ++i) words[i / 4] = words[i / 4] << 8 | static_cast<uint8_t>(block_[i]);
  for (size_t i = 16; i < words.size(); ++i) {
    const uint32_t far = words[i - 15];
    const uint32_t near = words[i - 2];
    words[i] = words[i - 16] + (rotr(far, 7) ^ rotr(far, 18) ^ far >> 3) + words[i - 7] +
               (rotr(near, 17) ^ rotr(near, 19) ^ near >> 10);
  }
  auto [a, b, c, d, e, f, g, h] = state_;
  for (size_t i = 0; i < words.size(); ++i) {
    const uint32_t first =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRoundWords[i] + words[i];
    const uint32_t second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  const std::array sums{a, b, c, d, e, f, g, h};
  for (size_t i = 0; i < sums.size(); ++i) state_[i] += sums[i];
}

}  // namespace tenon::core
