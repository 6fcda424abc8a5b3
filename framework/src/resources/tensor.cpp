#include "resources/tensor.hpp"

#include <algorithm>
#include <utility>

#include "base/cancel.hpp"
#include "platform/blocks.hpp"
#include "platform/pages.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {

Tensor Tensor::allocate(tenon_dtype dtype, DimsView dims, const AccountPtr& account) {
  struct Block {
    Block(const AccountPtr& account, size_t bytes) : charge(account, bytes), memory(bytes) {}
    Charge charge;
    HostBytes memory;
  };
  const size_t bytes = sdk::byte_count(dtype, dims);
  auto block = std::make_shared<Block>(account, bytes);
  std::byte* const data = block->memory.data();
  prefer_huge_pages(data, bytes);
  Tensor tensor{dtype, dims, data, std::move(block)};
  if (dtype == TENON_STRING) std::ranges::fill(tensor.strings(), tenon_string{});
  return tensor;
}

Tensor Tensor::copy_of(tenon_dtype dtype, DimsView dims, const void* data) {
  Tensor tensor = allocate(dtype, dims);
  std::copy_n(static_cast<const std::byte*>(data), tensor.bytes(), tensor.data);
  tensor.own_text();
  return tensor;
}

Tensor Tensor::scalar(tenon_dtype dtype, double value) {
  Tensor tensor = allocate(dtype, {});
  std::fill_n(tensor.data, tensor.bytes(), std::byte{0});
  if (sdk::is_scalar(dtype)) sdk::store_as(dtype, tensor.data, 0, value);
  return tensor;
}

Tensor Tensor::vector(DimsView values) {
  return copy_of(TENON_I64, Dims{static_cast<int64_t>(values.size())}, values.data());
}

bool Tensor::is_aligned() const { return reinterpret_cast<uintptr_t>(data) % sdk::dtype_alignment(dtype) == 0; }

void Tensor::count_in(const AccountPtr& account) {
  const auto both = std::make_shared<std::pair<std::shared_ptr<const void>, Charge>>(
      std::piecewise_construct, std::tuple(owner), std::tuple(account, bytes()));
  owner = std::shared_ptr<const void>(both, owner.get());
}

void Tensor::own_text() {
  if (dtype != TENON_STRING) return;
  const auto both = std::make_shared<std::pair<std::shared_ptr<const void>, std::string>>(owner, "");
  for (size_t count = 0; const tenon_string element : strings()) {
    if (++count % 4096 == 0) throw_if_cancelled();
    both->second += sdk::text_of(element);
  }
  const char* next = both->second.data();
  for (tenon_string& element : strings()) element.data = std::exchange(next, next + element.bytes);
  owner = both;
}

}  // namespace tenon::core
