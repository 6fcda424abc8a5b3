#include "device/weights.hpp"

namespace tenon::gpu {
namespace {

constexpr uint64_t kUsualBlockBytes = uint64_t{512} << 20;
constexpr uint64_t kTransferBytes = uint64_t{8} << 20;

// Gathers the bytes of a block into large transfers.
class BlockWriter {
 public:
  BlockWriter(Gpu& gpu, const Region& block) : gpu_(gpu), block_(block) {
    gathered_.reserve(std::min(block.bytes, kTransferBytes));
  }

  void append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      if (gathered_.size() == kTransferBytes) flush();
      const auto taken = bytes.first(std::min<size_t>(bytes.size(), kTransferBytes - gathered_.size()));
      gathered_.insert(gathered_.end(), taken.begin(), taken.end());
      bytes = bytes.subspan(taken.size());
    }
  }

  void pad_to(uint64_t offset) { append(std::vector<std::byte>(offset - sent_ - gathered_.size())); }

  void flush() {
    gpu_.upload(block_.part(sent_, gathered_.size()), gathered_.data());
    sent_ += gathered_.size();
    gathered_.clear();
  }

 private:
  Gpu& gpu_;
  Region block_;
  uint64_t sent_ = 0;
  std::vector<std::byte> gathered_;
};

}  // namespace

WeightPtr SharedWeights::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = weights_.find(key);
  return found != weights_.end() ? found->second.lock() : nullptr;
}

void SharedWeights::add(const std::map<std::string, WeightPtr>& weights) {
  const std::lock_guard lock(mutex_);
  std::erase_if(weights_, [](const auto& each) { return each.second.expired(); });
  for (const auto& [key, weight] : weights) weights_[key] = weight;
}

WeightPtr WeightBatch::add(const std::string& key, uint64_t bytes, size_t node, Source source) {
  bytes = std::max<uint64_t>(sdk::round_up<uint64_t>(bytes, 16), 16);
  if (bytes > gpu_.limits().buffer_bytes) sdk::unsupported("a weight of ", bytes, " bytes is too large for one buffer");
  WeightPtr& weight = added_[key];
  if (!weight) weight = shared_.find(key);
  if (!weight) {
    pending_.push_back({std::make_shared<Weight>(Weight{.region = {.bytes = bytes}}), node, std::move(source)});
    weight = pending_.back().weight;
  }
  return weight;
}

void WeightBatch::upload() {
  const uint64_t most = std::min(kUsualBlockBytes, gpu_.limits().allocation_bytes);
  for (std::span<const Pending> rest = pending_; !rest.empty();) {
    size_t count = 0;
    for (uint64_t end = 0; count < rest.size(); ++count) {
      Region& region = rest[count].weight->region;
      region.offset = sdk::round_up(end, gpu_.limits().alignment);
      end = region.offset + region.bytes;
      if (count != 0 && end > most) break;
    }
    upload_block(rest.first(count));
    rest = rest.subspan(count);
  }
  pending_.clear();
  shared_.add(added_);
}

void WeightBatch::upload_block(std::span<const Pending> all) {
  const uint64_t bytes = all.back().weight->region.offset + all.back().weight->region.bytes;
  const Allocation block = gpu_.allocate(bytes, Use::kDevice, Budget::kCounted);
  BlockWriter writer(gpu_, {block.get(), 0, bytes});
  size_t prepared = 0;
  for (const Pending& each : all) {
    gpu_.services().note_prepared(prepared = std::max(prepared, each.node));
    each.weight->block = block;
    each.weight->region.memory = block.get();
    writer.pad_to(each.weight->region.offset);
    each.source([&](std::span<const std::byte> part) { writer.append(part); });
  }
  writer.pad_to(bytes);
  writer.flush();
}

}  // namespace tenon::gpu
