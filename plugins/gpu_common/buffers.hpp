// Tensors that stay on the device between runs. A run copies them within the device, so that its recorded commands
// hold for any buffer, at any offset.
#pragma once

#include "recorder.hpp"

namespace tenon::gpu {

// Eager ops make and drop a buffer for each result, and drivers are slow to allocate.
class SpareBuffers {
 public:
  explicit SpareBuffers(Gpu& gpu) : gpu_(gpu) {}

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
  GpuBuffer(SpareBuffers& spares, uint64_t bytes);
  GpuBuffer(Gpu& gpu, const tenon_native_buffer& native);
  ~GpuBuffer() override;

  // Its first `bytes`.
  Region region(uint64_t bytes) const { return {memory_.get(), offset_, bytes}; }

  void upload(const void* data, size_t bytes) override;
  void download(void* data, size_t bytes) override;

 private:
  Gpu& gpu_;
  SpareBuffers* spares_ = nullptr;
  uint64_t bytes_;
  uint64_t offset_ = 0;
  Allocation memory_;
};

// A tensor that a buffer is copied into, and the same in the device's form.
std::pair<Tensor, Tensor> input_from_buffer(Recorder& recorder, tenon_dtype dtype, DimsView dims);

// A dense copy in memory of that kind, unless the tensor can be written there to begin with.
Tensor placed_output(Recorder& recorder, const Tensor& tensor, Storage::Kind kind);

// The same for a buffer, in its form.
Tensor output_for_buffer(Recorder& recorder, const Tensor& tensor);

}  // namespace tenon::gpu
