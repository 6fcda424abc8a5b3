#include "library/allocators.hpp"

#include "library/pairs.hpp"
#include "shared/system.hpp"

// Tenon plans its own memory, so an arena's settings are hints.
struct OrtArenaCfg {};

namespace tenon::ort {
namespace {

constexpr uint32_t kFirstVersionWithStats = 23;

constexpr std::array<std::string_view, 8> kArenaKeys{"max_mem",
                                                     "arena_extend_strategy",
                                                     "initial_chunk_size_bytes",
                                                     "max_dead_bytes_per_chunk",
                                                     "initial_growth_chunk_size_bytes",
                                                     "max_power_of_two_extend_bytes",
                                                     "use_cuda_mempool",
                                                     "cuda_mempool_release_threshold"};

}  // namespace

OrtAllocator& default_allocator() {
  static OrtAllocator allocator = [] {
    OrtAllocator own{ORT_API_VERSION};
    own.Alloc =
        own.Reserve = [](OrtAllocator*, size_t bytes) { return bytes != 0 ? allocate_aligned(bytes) : nullptr; };
    own.Free = [](OrtAllocator*, void* memory) { free_aligned(memory); };
    own.Info = [](const OrtAllocator*) { return &host_memory(); };
    own.GetStats = guarded([](const OrtAllocator*, OrtKeyValuePairs*& out) { out = new OrtKeyValuePairs(); });
    return own;
  }();
  return allocator;
}

Allocated<void> allocate_bytes(OrtAllocator& allocator, size_t bytes) {
  Allocated<void> memory(bytes != 0 ? allocator.Alloc(&allocator, bytes) : nullptr, {&allocator});
  if (bytes != 0 && !memory) fail(ORT_FAIL, "the allocator has no room for ", bytes, " bytes");
  return memory;
}

char* copy_text(OrtAllocator& allocator, std::string_view text) {
  char* copy = allocate<char>(allocator, text.size() + 1).release();
  *std::ranges::copy(text, copy).out = '\0';
  return copy;
}

char** copy_texts(OrtAllocator& allocator, std::span<const std::string> texts) {
  Allocated<char*> list = allocate<char*>(allocator, texts.size());
  std::vector<Allocated<char>> copies;
  copies.reserve(texts.size());
  for (const std::string& text : texts) copies.emplace_back(copy_text(allocator, text), Deallocate{&allocator});
  std::ranges::transform(copies, list.get(), [](Allocated<char>& copy) { return copy.release(); });
  return list.release();
}

void add_allocators(Api& api) {
  api.GetAllocatorWithDefaultOptions = guarded([](OrtAllocator*& out) { out = &default_allocator(); });
  // A session's is the same one, so a tensor from it may outlive the session.
  api.CreateAllocator = guarded([](const OrtSession&, const OrtMemoryInfo& place, OrtAllocator*& out) {
    require_host_memory(place);
    out = &default_allocator();
  });
  api.ReleaseAllocator = [](OrtAllocator*) noexcept {};
  api.AllocatorAlloc = guarded(
      [](OrtAllocator& allocator, size_t bytes, void*& out) { out = allocate_bytes(allocator, bytes).release(); });
  api.AllocatorFree = guarded([](OrtAllocator& allocator, void* memory) { allocator.Free(&allocator, memory); });
  api.AllocatorGetInfo =
      guarded([](const OrtAllocator& allocator, const OrtMemoryInfo*& out) { out = allocator.Info(&allocator); });
  api.AllocatorGetStats = [](const OrtAllocator* allocator, OrtKeyValuePairs** out) noexcept {
    const bool has_own = allocator != nullptr && allocator->version >= kFirstVersionWithStats && allocator->GetStats;
    return (has_own ? allocator : &default_allocator())->GetStats(allocator, out);
  };

  api.CreateArenaCfg = guarded([](size_t, int, int, int, OrtArenaCfg*& out) { out = new OrtArenaCfg(); });
  api.CreateArenaCfgV2 = guarded([](const char* const* keys, const size_t*, size_t count, OrtArenaCfg*& out) {
    for (const std::string_view key : full_list_of(keys, count, "keys")) {
      if (std::ranges::count(kArenaKeys, key) == 0) invalid("an arena has no setting \"", key, '"');
    }
    out = new OrtArenaCfg();
  });
  api.ReleaseArenaCfg = release;
}

}  // namespace tenon::ort
