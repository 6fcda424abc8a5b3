#include "graph/compact_weights.hpp"

#include <map>
#include <mutex>

#include "base/cancel.hpp"
#include "base/error.hpp"
#include "platform/file_store.hpp"
#include "resources/made_constants.hpp"

namespace tenon::core {
namespace {

class WidenedWeights {
 public:
  using Key = std::pair<const void*, std::vector<int64_t>>;

  // Never destroyed, since the app may exit while a thread plans.
  static WidenedWeights& all() {
    static auto* const instance = new WidenedWeights();
    return *instance;
  }

  bool find(const Key& key, Value& value) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(key);
    const auto owner = found != entries_.end() ? found->second.owner.lock() : nullptr;
    if (!owner) return false;
    value.set_constant({TENON_F32, value.dims, found->second.data, owner});
    value.constant_id = found->second.constant_id;
    return true;
  }

  void add(const Key& key, const Value& value) {
    const std::lock_guard lock(mutex_);
    if (entries_.size() >= sweep_at_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.owner.expired(); });
      sweep_at_ = 2 * entries_.size();
    }
    entries_[key] = {value.constant.owner, value.constant.data, value.constant_id};
  }

 private:
  struct Entry {
    std::weak_ptr<const void> owner;
    std::byte* data = nullptr;
    uint64_t constant_id = 0;
  };

  std::mutex mutex_;
  std::map<Key, Entry> entries_;
  size_t sweep_at_ = 0;
};

struct Codes {
  Tensor codes;
  Tensor scales;
  Tensor zeros;
  Tensor codebook;
  int64_t depth;
  int64_t columns;
  int64_t bits;
  int64_t block;

  int field(const Tensor& bytes, int64_t first_byte, int64_t index) const {
    return static_cast<int>(bytes.data[first_byte + index * bits / 8]) >> (index * bits % 8) & ((1 << bits) - 1);
  }

  float zero(int64_t column, int64_t index, int64_t blocks) const {
    if (!zeros) return static_cast<float>(1 << (bits - 1));
    if (zeros.dtype != TENON_U8) return sdk::load<float>(zeros.data, static_cast<size_t>(column * blocks + index));
    return static_cast<float>(field(zeros, column * sdk::ceil_div<int64_t>(blocks * bits, 8), index));
  }

  // A few columns at a time, so that the lines that they fill stay in cache.
  void write(float* matrix) const {
    constexpr int64_t kSide = 32;
    const int64_t blocks = sdk::ceil_div(depth, block);
    for (int64_t left = 0; left < columns; left += kSide) {
      throw_if_cancelled();
      for (int64_t index = 0; index < blocks; ++index) {
        for (int64_t column = left; column < std::min(left + kSide, columns); ++column)
          write_block(column, index, blocks, matrix + index * block * columns + column);
      }
    }
    release_mapped_pages(codes.data, codes.bytes());
  }

  void write_block(int64_t column, int64_t index, int64_t blocks, float* to) const {
    const auto scale = sdk::load<float>(scales.data, static_cast<size_t>(column * blocks + index));
    const float centre = zero(column, index, blocks);
    const int64_t first_byte = (column * blocks + index) * block * bits / 8;
    for (int64_t k = 0, count = std::min(block, depth - index * block); k < count; ++k) {
      const int code = field(codes, first_byte, k);
      to[k * columns] = scale * (codebook ? sdk::load<float>(codebook.data, static_cast<size_t>(code))
                                          : static_cast<float>(code) - centre);
    }
  }
};

template <class Half>
void write_halves(const Tensor& narrow, float* wide) {
  throw_if_cancelled();
  for (size_t i = 0, count = narrow.bytes() / sizeof(Half); i < count; ++i)
    wide[i] = sdk::load<Half>(narrow.data, i).to_float();
  release_mapped_pages(narrow.data, narrow.bytes());
}

}  // namespace

Value widened_halves(const Value& narrow) {
  Value wide = narrow.outline();
  wide.declared_dtype = std::exchange(wide.dtype, TENON_F32);
  const auto write = narrow.dtype == TENON_F16 ? write_halves<sdk::F16> : write_halves<sdk::BF16>;
  wide.widening = std::make_shared<Widening>(Widening{{static_cast<int64_t>(narrow.constant_id)},
                                                      [=, tensor = narrow.constant](float* to) { write(tensor, to); }});
  return wide;
}

Value widened_codes(const Node& product, std::span<const Value> values) {
  Dims key{product.integer("K"), product.integer("N"), product.integer("bits"), product.integer("block_size")};
  const auto constant = [&](size_t input) {
    const ValueId id = product.input(input);
    key.push_back(id != kNoValue ? static_cast<int64_t>(values[id].constant_id) : 0);
    return id != kNoValue ? values[id].constant : Tensor();
  };
  const Codes codes{constant(1), constant(2), constant(3), constant(6), key[0], key[1], key[2], key[3]};
  Value wide{values[product.input(1)].name, TENON_F32, true, {codes.depth, codes.columns}};
  wide.widening = std::make_shared<Widening>(Widening{key, [codes](float* to) { codes.write(to); }});
  return wide;
}

void widen(std::span<Value> values, const AccountPtr& account, bool for_workers) {
  std::map<WidenedWeights::Key, std::vector<Value*>> lacking;
  for (Value& value : values) {
    if (!value.widening || value.constant) continue;
    const WidenedWeights::Key key{account.get(), {value.widening->key.begin(), value.widening->key.end()}};
    if (!WidenedWeights::all().find(key, value)) lacking[key].push_back(&value);
  }
  if (lacking.empty()) return;
  std::vector<Tensor> tensors;
  tensors.reserve(lacking.size());
  for (const auto& [key, alike] : lacking) tensors.push_back({TENON_F32, alike[0]->dims});
  with_context([] { return "widening the weights to f32"; },
               [&] { allocate_constants(tensors, account, for_workers); });
  for (auto tensor = tensors.begin(); const auto& [key, alike] : lacking) {
    alike[0]->widening->write(reinterpret_cast<float*>(tensor->data));
    release_mapped_pages(tensor->data, tensor->bytes());
    alike[0]->set_constant(*tensor++);
    WidenedWeights::all().add(key, *alike[0]);
    for (Value* same : std::span(alike).subspan(1)) WidenedWeights::all().find(key, *same);
  }
}

}  // namespace tenon::core
