#include "extensions.hpp"

#include <map>
#include <mutex>

#include "base/error.hpp"
#include "platform/detachable_thread.hpp"
#include "tenon/abi/ext/background.h"

namespace tenon::worker {
namespace {

void ignore(tenon_status /*status*/, const char* /*text*/) {}

// A worker has one plugin, and ends without destroying anything.
struct Blocks {
  std::mutex mutex;
  std::map<const void*, std::weak_ptr<Block>> by_address;
  std::multimap<const tenon_host_block*, std::shared_ptr<Block>> retained;
};

Blocks& blocks() {
  static auto* const all = new Blocks;
  return *all;
}

}  // namespace

const void* find_extension(std::string_view name, uint32_t revision) {
  static constexpr tenon_background kBackground{
      .struct_size = sizeof(tenon_background),
      .start = [](void* /*context*/, tenon_background_work work, void* work_context) -> tenon_status {
        const auto start = [&] {
          const core::DetachableThread thread([=] { work(work_context); }, core::DetachableThread::Signals::kInherited);
        };
        const tenon_status status = sdk::catch_all(start, ignore);
        return status == TENON_OK ? TENON_OK : TENON_OUT_OF_MEMORY;
      }};
  static constexpr tenon_blocks kBlocks{
      .struct_size = sizeof(tenon_blocks),
      .retain = [](void* /*context*/, const void* data) { return Block::retain(data); },
      .release = [](void* /*context*/, const tenon_host_block* block) { Block::release(block); }};
  if (name == TENON_BACKGROUND_EXTENSION && revision <= TENON_BACKGROUND_REVISION) return &kBackground;
  if (name == TENON_BLOCKS_EXTENSION && revision <= TENON_BLOCKS_REVISION) return &kBlocks;
  return nullptr;
}

std::shared_ptr<Block> Block::map(const core::Handle& handle, bool is_output) {
  auto block = std::make_shared<Block>(handle, is_output);
  const std::lock_guard lock(blocks().mutex);
  blocks().by_address[block->data] = block;
  return block;
}

Block::Block(const core::Handle& handle, bool is_output)
    : tenon_host_block{}, memory_(handle, is_output), is_output_(is_output), is_writable_(is_output) {
  static_cast<tenon_host_block&>(*this) = {sizeof(tenon_host_block), memory_.data(), memory_.size()};
}

Block::~Block() {
  const std::lock_guard lock(blocks().mutex);
  blocks().by_address.erase(data);
}

void Block::begin_run() {
  const std::lock_guard lock(blocks().mutex);
  if (is_output_ && !is_writable_) memory_.set_writable(true);
  is_writable_ = is_output_;
}

// A driver that has imported pages may look at their access again in any later submission.
void Block::end_run() noexcept {
  const std::lock_guard lock(blocks().mutex);
  if (!is_writable_ || blocks().retained.contains(this)) return;
  is_writable_ = sdk::catch_all([&] { memory_.set_writable(false); }, ignore) != TENON_OK;
}

const tenon_host_block* Block::retain(const void* operand) {
  std::shared_ptr<Block> block;  // outlives the lock, since it may be the last owner
  const std::lock_guard lock(blocks().mutex);
  const auto after = blocks().by_address.upper_bound(operand);
  if (after != blocks().by_address.begin()) block = std::prev(after)->second.lock();
  if (!block || !std::less<const void*>()(operand, block->memory_.data() + block->bytes)) return nullptr;
  const tenon_status status = sdk::catch_all([&] { blocks().retained.emplace(block.get(), block); }, ignore);
  return status == TENON_OK ? block.get() : nullptr;
}

void Block::release(const tenon_host_block* block) {
  std::shared_ptr<Block> last;  // as above
  const std::lock_guard lock(blocks().mutex);
  if (auto entry = blocks().retained.extract(block)) last = std::move(entry.mapped());
}

}  // namespace tenon::worker
