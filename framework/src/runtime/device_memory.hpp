// The memory of a tensor that is on a device.
#pragma once

#include "registry/host.hpp"
#include "resources/tensor.hpp"

namespace tenon::core {

// It keeps its device open. Any thread may use it.
class DeviceMemory {
 public:
  // The link has buffers, and the tensor has elements.
  static Tensor allocate(Host& host, const DevicePtr& device, const LinkPtr& link, tenon_dtype dtype, DimsView dims);

  // `loan` is let go of after the buffer.
  static Tensor borrow(Host& host, const DevicePtr& device, tenon_dtype dtype, DimsView dims,
                       const tenon_native_buffer& native, std::shared_ptr<void> loan);

  DeviceMemory(Host& host, DevicePtr device, LinkPtr link, const AccountPtr& account, size_t bytes);

  const DevicePtr& device() const { return device_; }
  const AccountPtr& host_account() const { return host_account_; }
  bool is_on(const LinkPtr& link) const { return link == link_; }
  tenon_buffer* buffer() const { return buffer_.get(); }
  bool is_borrowed() const { return native_.handle != 0; }
  bool overlaps(const DeviceMemory& other) const;

  // These throw TENON_DATA_LOST once the device has been lost.
  void require_alive() const;
  void upload(const void* data) const;
  void download(void* data) const;

 private:
  void transfer(const std::function<void()>& body) const;

  std::shared_ptr<void> loan_;
  std::weak_ptr<Host> host_;
  AccountPtr host_account_;
  DevicePtr device_;
  LinkPtr link_;
  size_t bytes_;
  Charge charge_;
  tenon_native_buffer native_{};
  Owned<tenon_buffer> buffer_;
};

// The tensor itself if it is in host memory, and otherwise a copy.
Tensor in_host_memory(const Tensor& tensor, const AccountPtr& account = nullptr);

// The two have the same type and shape. Of strings, only the elements are copied.
void copy_elements(const Tensor& from, const Tensor& to);

// A copy on the device, or in host memory if the device can't hold it.
Tensor uploaded(Host& host, const DevicePtr& device, const Tensor& tensor);

inline bool fits_a_buffer(tenon_dtype dtype, DimsView dims) {
  return dtype != TENON_STRING && sdk::byte_count(dtype, dims) != 0;
}

}  // namespace tenon::core
