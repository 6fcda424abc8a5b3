// Tensors that stay on the device between runs.
#pragma once

#include "device/gpu.hpp"

namespace tenon::gpu {

// Eager ops make and drop a buffer for each result, and drivers are slow to allocate.
class BufferPool {
 public:
  explicit BufferPool(Gpu& gpu) : gpu_(gpu) {}

  Gpu& gpu() const { return gpu_; }
  Allocation take(uint64_t bytes);
  void give_back(uint64_t bytes, Allocation memory) noexcept;

 private:
  Gpu& gpu_;
  std::mutex mutex_;
  std::vector<std::pair<uint64_t, Allocation>> spares_;  // the oldest first
};

class GpuBuffer final : public sdk::Buffer {
 public:
  GpuBuffer(BufferPool& spares, uint64_t bytes);
  GpuBuffer(Gpu& gpu, const tenon_native_buffer& native);
  ~GpuBuffer() override;

  // Its first `bytes`.
  Region region(uint64_t bytes) const { return {memory_.get(), offset_, bytes}; }

  // Whether kernels can take a tensor of so many bytes where it lies. They read and write whole vectors of 16.
  bool is_bindable(uint64_t bytes) const;

  void upload(const void* data, size_t bytes) override { gpu_.upload(region(bytes), data); }
  void download(void* data, size_t bytes) override { gpu_.download(region(bytes), data); }

 private:
  Gpu& gpu_;
  BufferPool* spares_ = nullptr;  // unless it is the app's
  uint64_t bytes_;
  uint64_t offset_ = 0;
  Allocation memory_;
};

}  // namespace tenon::gpu
