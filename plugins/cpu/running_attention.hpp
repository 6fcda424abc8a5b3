// Attention for a block of queries that meets a cache a piece at a time. Each query keeps its largest score so far, and
// its sums are rescaled when that rises, so no more than a piece's scores ever exist.
#pragma once

#include "product.hpp"

namespace tenon::cpu {

// The keys from `first` up to `end`.
struct KeyRange {
  int64_t first = 0;
  int64_t end = 0;
};

// What one query has made of some keys.
struct Weighing {
  float largest = -std::numeric_limits<float>::infinity();
  float sum = 0;  // of the weights, by which its result is still to be divided
};

// The factor for weights that were relative to `largest`, once that has risen to `risen`.
inline float rescaling(float largest, float risen) { return largest == risen ? 1 : std::exp(largest - risen); }

class RunningAttention {
 public:
  // With more queries than this, packing a piece pays.
  static constexpr int64_t kFewQueries = 12;
  static constexpr int64_t kMostQueries = 8 * kTileRows;

  struct Sizes {
    int64_t queries;  // at most, in a block
    int64_t key;
    int64_t value;
    tenon_dtype cache_dtype;
    float softcap;
  };

  struct Query {
    KeyRange keys;  // neither end comes before that of an earlier query
    Strided bias;   // from key 0 on; may have no data
  };

  // One worker's memory. Fill in the first two, and `run` gives the next two.
  struct Block {
    float* queries;  // scaled already
    Query* visible;
    float* results;
    Weighing* weighings;

    float* scores;
    float* mixed;
    float* widened;
    float* packed_keys;
    float* packed_values;
  };

  RunningAttention(const Context& context, const Sizes& sizes, Scratch& scratch);

  Block block_of(int64_t worker) const;

  // For the keys in `range`. `keys` and `values` are the dense rows of a cache.
  void run(const Block& block, int64_t count, KeyRange range, const std::byte* keys, const std::byte* values) const;

 private:
  Block carve(Scratch& scratch) const;
  bool packs() const { return sizes_.queries > kFewQueries; }
  WeightShape key_shape(int64_t count) const;
  WeightShape value_shape(int64_t count) const;
  CacheRows rows_of(const Block& block, const std::byte* cache, KeyRange piece, int64_t size) const;
  float weigh(const Query& query, KeyRange piece, float* scores, Weighing& weighing) const;
  void run_piece(const Block& block, int64_t count, KeyRange piece, const std::byte* keys,
                 const std::byte* values) const;

  const Context& context_;
  Sizes sizes_;
  int64_t piece_;         // in keys. Many queries' scores must fit a cache; a few want long stretches of memory.
  int64_t score_stride_;  // keeps a tile's rows out of each other's cache sets
  int64_t share_ = 0;     // of the memory, for each worker
  std::byte* memory_ = nullptr;
};

}  // namespace tenon::cpu
