#include "packings.hpp"

namespace tenon::cpu {

Packings::Packed Packings::get(Key key, size_t bytes, Slabs& slabs, const std::function<void(std::byte*)>& pack) {
  std::vector<int64_t>& words = key.first;
  for (const double factor : key.second) words.push_back(std::bit_cast<int64_t>(factor));
  {
    const std::lock_guard lock(mutex_);
    if (Packed known = entries_[words].packed.lock()) return known;
  }
  const auto made = std::make_shared<Pages>(services_);
  slabs.suits(bytes) ? made->adopt(bytes, [&] { return slabs.take(bytes); }) : made->reserve(bytes);
  pack(made->data());
  const std::lock_guard lock(mutex_);
  if (entries_.size() > sweep_at_) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.packed.expired(); });
    sweep_at_ = 2 * entries_.size();
  }
  entries_[words] = {made, bytes};
  return made;
}

size_t Packings::bytes() const {
  const std::lock_guard lock(mutex_);
  size_t total = 0;
  for (const auto& [key, entry] : entries_) total += entry.packed.expired() ? 0 : entry.bytes;
  return total;
}

}  // namespace tenon::cpu
