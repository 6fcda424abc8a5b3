#include "plan/guards.hpp"

#include "kernels/chain.hpp"

namespace tenon::gpu {
namespace {

// A NaN as an f32, and as two f16.
constexpr int32_t kPattern = 0x7fc57fc5;

}  // namespace

void Guards::add_to(Recorder& recorder) {
  guards_.clear();
  Recording& recording = recorder.recording();
  const auto recorded = std::ssize(recording.launches);
  const Tensor pattern = recorder.table(TENON_I32, {}, &kPattern);
  for (size_t i = 0; i < recording.storages.size(); ++i) {
    Storage& storage = recording.storages[i];
    if (storage.kind != Storage::Kind::kTemporary && storage.kind != Storage::Kind::kOutput) continue;
    storage.kind = Storage::Kind::kOutput;
    guards_.push_back({storage.region.bytes});
    recording.ports.push_back({i, storage.region.bytes, 4 * kWords});
    storage.region.bytes += 4 * kWords;
    copy(recorder, pattern, {i, TENON_I32, 0, {static_cast<int64_t>(storage.region.bytes / 4)}, {1}});
  }
  std::ranges::rotate(recording.launches, recording.launches.begin() + recorded);
}

void Guards::locate(std::vector<Location>& locations) {
  for (Location& location : locations) location.is_bindable = false;
  for (Guard& guard : guards_) locations.push_back({guard.words.data()});
}

void Guards::check() const {
  for (const Guard& guard : guards_) {
    const auto* changed = std::ranges::find_if(guard.words, [](int32_t word) { return word != kPattern; });
    if (changed == guard.words.end()) continue;
    sdk::fail(TENON_FAILED, "a kernel wrote ", 4 * (changed - guard.words.begin()),
              " bytes past the end of a tensor of ", guard.tensor_bytes);
  }
}

}  // namespace tenon::gpu
