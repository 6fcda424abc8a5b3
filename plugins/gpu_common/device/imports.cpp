#include "device/imports.hpp"

namespace tenon::gpu {

void Imports::begin_run() {
  constexpr uint64_t kKeptRuns = 4;
  ++run_;
  imports_.remove_if([&](const Import& each) { return each.last_run + kKeptRuns < run_; });
}

Region Imports::find(const void* data, uint64_t bytes, bool is_output) {
  // Copying less is quicker than asking.
  constexpr uint64_t kLeastBytes = uint64_t{256} << 10;
  void* const context = gpu_.services().abi()->context;
  const tenon_host_block* block = table_ != nullptr && bytes >= kLeastBytes ? table_->retain(context, data) : nullptr;
  if (block == nullptr) return {};
  auto found = std::ranges::find_if(imports_, [&](const Import& each) { return each.block.get() == block; });
  if (found != imports_.end()) {
    table_->release(context, block);
  } else {
    const auto release = [context, table = table_](const tenon_host_block* held) { table->release(context, held); };
    Import fresh{{block, release}};
    fresh.memory = gpu_.driver().import(block->data, block->bytes, is_output);
    found = imports_.insert(imports_.end(), std::move(fresh));
  }
  found->last_run = run_;
  const auto offset = static_cast<uint64_t>(static_cast<const std::byte*>(data) - static_cast<std::byte*>(block->data));
  return found->memory && offset % gpu_.limits().alignment == 0 ? Region{found->memory.get(), offset, bytes} : Region();
}

}  // namespace tenon::gpu
