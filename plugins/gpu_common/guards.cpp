#include "guards.hpp"

#include "chain.hpp"

namespace tenon::gpu {
namespace {

constexpr uint64_t kGuardBytes = 1024;
constexpr int32_t kPattern = 0x7fc5a5a5;

}  // namespace

void add_guards(Recorder& recorder) {
  const size_t recorded = recorder.launch_count();
  for (size_t i = 0; i < recorder.storages().size(); ++i) {
    Storage& storage = recorder.storages()[i];
    if (storage.kind != Storage::Kind::kArena && storage.kind != Storage::Kind::kDownload) continue;
    storage.kind = Storage::Kind::kDownload;
    storage.region.bytes += kGuardBytes;
    copy(recorder, Operand::whole(kPattern), {i, TENON_I32, 0, {static_cast<int64_t>(storage.region.bytes / 4)}, {1}});
  }
  recorder.move_to_front(recorded);
}

void check_guards(const Recorder& recorder, const std::byte* downloaded) {
  for (const Storage& storage : recorder.storages()) {
    if (storage.kind != Storage::Kind::kDownload) continue;
    const uint64_t bytes = storage.region.bytes - kGuardBytes;
    for (size_t i = 0; i < kGuardBytes / 4; ++i) {
      if (sdk::load<int32_t>(downloaded + storage.region.offset + bytes, i) == kPattern) continue;
      sdk::fail(TENON_FAILED, "a kernel wrote ", 4 * i, " bytes past the end of a tensor of ", bytes);
    }
  }
}

}  // namespace tenon::gpu
