// A plugin's buffer as the memory of a tensor.
#pragma once

#include "registry/host.hpp"
#include "resources/tensor.hpp"

namespace tenon::core {

// It keeps its device open.
class DeviceBuffer final : public DeviceMemory {
 public:
  // There is no other kind of device memory.
  static const DeviceBuffer& of(const DeviceMemory& memory) { return static_cast<const DeviceBuffer&>(memory); }

  // The link has buffers, and the tensor has elements.
  static Tensor allocate(Host& host, const DevicePtr& device, const LinkPtr& link, tenon_dtype dtype, DimsView dims);

  // `loan` is let go of after the buffer.
  static Tensor borrow(Host& host, const DevicePtr& device, tenon_dtype dtype, DimsView dims,
                       const tenon_native_buffer& native, std::shared_ptr<void> loan);

  DeviceBuffer(Host& host, DevicePtr device, LinkPtr link, const AccountPtr& account, size_t bytes);

  const DevicePtr& device() const { return device_; }
  bool is_on(const LinkPtr& link) const { return link == link_; }
  tenon_buffer* buffer() const { return buffer_.get(); }

  std::string device_label() const override { return device_->label(); }
  const AccountPtr& host_account() const override { return host_account_; }
  bool is_borrowed() const override { return native_.handle != 0; }
  bool overlaps(const DeviceMemory& other) const override;
  void require_alive() const override;
  void upload(const void* data) const override;
  void download(void* data) const override;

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
