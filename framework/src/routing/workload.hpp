// Sorts the runs of a graph into the kinds that a device has to earn one by one.
#pragma once

#include <atomic>

#include "graph/graph.hpp"
#include "registry/device.hpp"

namespace tenon::core {

using InputList = std::span<const Tensor* const>;

struct Workload {
  static constexpr uint64_t kUnknownClass = 0;

  // Two runs share it if the elements of each input lie between the same two powers of four, and the next two members
  // are alike.
  uint64_t size_class = kUnknownClass;
  bool is_small = false;   // below min_offload_flops
  DevicePtr input_device;  // the device that an input is on, if any

  double flops = 0;  // of one such run; 0 if that hasn't been worked out

  bool operator==(const Workload& other) const {
    return size_class == other.size_class && input_device == other.input_device;
  }
};

// Any number of threads may use it at once.
class Classifier {
 public:
  // Without `tells_sizes`, as where no trial is ever held, all sizes are in one class.
  Classifier(const Graph& graph, double min_offload_flops, bool tells_sizes)
      : graph_(graph), min_offload_flops_(min_offload_flops), tells_sizes_(tells_sizes) {}

  // Allocates nothing for sizes that it has seen.
  Workload classify(InputList inputs, DevicePtr input_device);

  // Before any run. Its class is unknown if that takes the inputs to tell.
  Workload anticipate() const;

 private:
  const Graph& graph_;
  double min_offload_flops_;
  bool tells_sizes_;

  // The inputs' total size stands for a run's work, once that has been worked out.
  std::atomic<int64_t> largest_small_{-1};
  std::atomic<int64_t> smallest_large_{INT64_MAX};
};

// Of the tensors themselves, so a sequence counts as one.
int64_t element_total(InputList tensors);

// Whether its elements differ. It is in host memory.
bool is_varied(const Tensor& tensor);

// Inputs such as all zeros show nothing of a device. For those this gives a digest of their values, and for others 0.
uint64_t blank_digest(InputList inputs);

}  // namespace tenon::core
