#include "runtime/device_buffer.hpp"
#include "resources/shared_blocks.hpp"

namespace tenon::core {

DeviceBuffer::DeviceBuffer(Host& host, DevicePtr device, LinkPtr link, const AccountPtr& account, size_t bytes)
    : host_(host.weak_from_this()),
      host_account_(host.own_memory()),
      device_(std::move(device)),
      link_(std::move(link)),
      bytes_(bytes),
      charge_(account, bytes) {}

Tensor DeviceBuffer::allocate(Host& host, const DevicePtr& device, const LinkPtr& link, tenon_dtype dtype,
                              DimsView dims) {
  const size_t bytes = sdk::byte_count(dtype, dims);
  const auto memory = std::make_shared<DeviceBuffer>(host, device, link, host.ledger().account(device->label()), bytes);
  memory->buffer_ = create_in_plugin(link->steps().release_buffer, link->steps().create_buffer, link->handle(), bytes);
  return {dtype, dims, nullptr, memory, memory.get()};
}

Tensor DeviceBuffer::borrow(Host& host, const DevicePtr& device, tenon_dtype dtype, DimsView dims,
                            const tenon_native_buffer& native, std::shared_ptr<void> loan) {
  const auto memory =
      std::make_shared<DeviceBuffer>(host, device, host.connect(device), nullptr, sdk::byte_count(dtype, dims));
  memory->native_ = {sizeof(tenon_native_buffer), native.handle, native.offset, memory->bytes_};
  memory->buffer_ = memory->link_->borrow_buffer(memory->native_);
  memory->loan_ = std::move(loan);
  return {dtype, dims, nullptr, memory, memory.get()};
}

bool DeviceBuffer::overlaps(const DeviceMemory& other) const {
  const tenon_native_buffer& theirs = of(other).native_;
  return this == &other ||
         (is_borrowed() && native_.handle == theirs.handle && native_.offset < theirs.offset + theirs.bytes &&
          theirs.offset < native_.offset + native_.bytes);
}

void DeviceBuffer::require_alive() const {
  if (link_->is_lost()) fail(TENON_DATA_LOST, "its elements were on ", device_->label(), ", which has been lost");
}

void DeviceBuffer::upload(const void* data) const {
  transfer([&] { call_plugin(link_->steps().upload, buffer(), data, bytes_); });
}

void DeviceBuffer::download(void* data) const {
  transfer([&] { call_plugin(link_->steps().download, buffer(), data, bytes_); });
}

void DeviceBuffer::transfer(const std::function<void()>& body) const {
  require_alive();
  try {
    body();
  } catch (const Error& error) {
    if (error.status() != TENON_DEVICE_LOST) fail(error.status(), device_->label(), ": ", error.what());
    if (const std::shared_ptr<Host> host = host_.lock()) host->report_loss(*device_, *link_, error.what());
    link_->mark_lost();
    require_alive();
  }
}

Tensor in_host_memory(const Tensor& tensor, const AccountPtr& account) {
  if (tensor.on_device == nullptr) return tensor;
  Tensor copy = allocate_shared(Sharing::kWithWorkers, tensor.dtype, tensor.dims, account);
  tensor.on_device->download(copy.data);
  return copy;
}

void copy_elements(const Tensor& from, const Tensor& to) {
  if (to.on_device != nullptr) {
    if (to.on_device != from.on_device) to.on_device->upload(in_host_memory(from).data);
  } else if (from.on_device != nullptr) {
    from.on_device->download(to.data);
  } else if (from.data != to.data && to.bytes() != 0) {
    std::memmove(to.data, from.data, to.bytes());
  }
}

Tensor uploaded(Host& host, const DevicePtr& device, const Tensor& tensor) {
  const LinkPtr link = host.connect(device);
  Tensor copy;
  try {
    copy = link->has_buffers() && fits_a_buffer(tensor.dtype, tensor.dims)
               ? DeviceBuffer::allocate(host, device, link, tensor.dtype, tensor.dims)
               : allocate_shared(Sharing::kWithWorkers, tensor.dtype, tensor.dims, host.own_memory());
  } catch (const Error& error) {
    if (error.status() == TENON_DEVICE_LOST) host.report_loss(*device, *link, error.what());
    fail(error.status(), device->label(), ": ", error.what());
  }
  copy_elements(tensor, copy);
  copy.own_text();
  return copy;
}

}  // namespace tenon::core
