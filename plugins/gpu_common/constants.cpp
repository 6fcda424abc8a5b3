#include "constants.hpp"

namespace tenon::gpu {

Constant ConstantPool::add(tenon_dtype dtype, DimsView dims, const std::function<void(std::byte*)>& fill, bool halved) {
  constexpr uint64_t kUsualAllocation = uint64_t{64} << 20;
  const Limits& limits = gpu_.limits();
  const uint64_t bytes =
      std::max<uint64_t>(sdk::round_up<uint64_t>(device_bytes(dtype, dims) / (halved ? 2 : 1), 16), 16);
  if (bytes > limits.buffer_bytes) sdk::unsupported("a weight of ", bytes, " bytes is too large for one buffer");
  const uint64_t padded = sdk::round_up(bytes, limits.alignment);
  if (bytes > free_.bytes) {
    const uint64_t size =
        std::max(bytes, std::min({expected_ + expected_ / 16, kUsualAllocation, limits.allocation_bytes}));
    free_ = {allocations_.emplace_back(gpu_.allocate(size, Use::kDevice)).get(), 0, size};
  }
  const Region region{free_.memory, free_.offset, bytes};
  free_.offset += padded;
  free_.bytes -= std::min(padded, free_.bytes);
  expected_ -= std::min(padded, expected_);
  region.memory->write(region.offset, bytes, fill);
  return {region, dtype, dims};
}

}  // namespace tenon::gpu
