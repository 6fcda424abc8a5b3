#include "resources/made_constants.hpp"

#include "base/error.hpp"
#include "platform/file_store.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::core {
namespace {

constexpr size_t kLeastSpilledBytes = size_t{16} << 10;

// Less than this in all isn't worth a descriptor.
constexpr size_t kLeastTotalBytes = size_t{1} << 20;

void ignore(tenon_status /*status*/, const char* /*text*/) {}

}  // namespace

Tensor SpillFile::spill(Tensor tensor) {
  if (tensor.data == nullptr || tensor.dtype == TENON_STRING || tensor.bytes() < kLeastSpilledBytes ||
      find_in_mapped_files(tensor.data))
    return tensor;
  offered_bytes_ += tensor.bytes();
  if (offered_bytes_ < kLeastTotalBytes) return tensor;
  if (!store_) store_ = std::make_shared<FileStore>();
  const auto copy = store_->spill({reinterpret_cast<const char*>(tensor.data), tensor.bytes()});
  if (!copy) return tensor;
  return {tensor.dtype, tensor.dims, reinterpret_cast<std::byte*>(const_cast<char*>(copy->data())), store_};
}

void allocate_constants(std::span<Tensor> tensors, const AccountPtr& account, bool for_workers) {
  struct Block {
    Charge charge;
    std::optional<SharedConstants> memory;
    explicit Block(const AccountPtr& account) : charge(account) {}
  };
  size_t total = 0;
  for (const Tensor& tensor : tensors) total += sdk::round_up(tensor.bytes(), sdk::kAlignment);
  const auto block = std::make_shared<Block>(account);
  if (for_workers && total >= kLeastTotalBytes) {
    block->charge.resize(total);
    if (sdk::catch_all([&] { block->memory.emplace(total); }, ignore) != TENON_OK) block->charge.resize(0);
  }
  size_t offset = 0;
  for (Tensor& tensor : tensors) {
    tensor = block->memory ? Tensor{tensor.dtype, tensor.dims, block->memory->data() + offset, block}
                           : Tensor::allocate(tensor.dtype, tensor.dims, account);
    offset += sdk::round_up(tensor.bytes(), sdk::kAlignment);
  }
}

}  // namespace tenon::core
