// What the CPU plugin computes with.
#pragma once

#include "kernels/kernels.hpp"
#include "packings.hpp"
#include "processor.hpp"
#include "tenon/sdk/graph.hpp"
#include "tenon/sdk/services.hpp"

namespace tenon::cpu {

using sdk::ceil_div;
using sdk::Dims;
using sdk::DimsView;
using sdk::element_count;
using sdk::GraphView;
using sdk::kNoValue;
using sdk::NodeView;
using sdk::ValueId;

// What a device was opened with.
struct Settings {
  const Kernels* kernels;
  int64_t cache_bytes;
  bool uses_bf16 = false;
  bool uses_winograd = true;
  bool flushes_denormals = true;
};

class Context {
 public:
  Context(sdk::Services services, const Settings& settings, Packings& packings)
      : services_(services), settings_(settings), packings_(&packings) {}

  sdk::Services services() const { return services_; }
  Packings& packings() const { return *packings_; }
  const Settings& settings() const { return settings_; }
  const Kernels& kernels() const { return *settings_.kernels; }
  int64_t worker_count() const { return is_alone_ ? 1 : static_cast<int64_t>(services_.worker_count()); }

  // For work inside the body of a parallel_for: it stays on that thread.
  Context alone() const {
    Context context = *this;
    context.is_alone_ = true;
    return context;
  }

  // Calls `body(begin, end, worker)` over [0, count). `item_cost` is in cycles. During a run, it throws within a few
  // milliseconds' worth of items once that is cancelled.
  template <class Body>
  void parallel_for(int64_t count, double item_cost, const Body& body) const {
    const auto step = static_cast<int64_t>(kCyclesBetweenChecks / std::max(item_cost, 1.0)) + 1;
    const auto run = [&](int64_t begin, int64_t end, size_t worker) {
      const FlushedDenormals flushed(flushes_);
      for (; begin < end; begin += step) {
        throw_if_cancelled();
        body(begin, std::min(begin + step, end), static_cast<int64_t>(worker));
      }
    };
    is_alone_ ? run(0, count, 0) : services_.parallel_for(count, item_cost, run);
  }

  // Calls `body(begin, end)` over [0, count) of cheap items, in order and on this thread. It throws as that does.
  template <class Body>
  void serial_for(int64_t count, const Body& body) const {
    for (int64_t begin = 0; begin < count; begin += kItemsBetweenChecks) {
      if (begin != 0) throw_if_cancelled();
      body(begin, std::min(begin + kItemsBetweenChecks, count));
    }
  }

  // For a loop that fits neither of those, such as a sort's. Call the result for each item.
  auto cancel_check() const {
    return [this, calls = uint32_t{0}]() mutable {
      if (++calls % kCallsBetweenChecks == 0) throw_if_cancelled();
    };
  }

  // For a constant that has been packed.
  void done_reading(GraphView graph, ValueId id) const {
    const size_t bytes = sdk::byte_count(graph.dtype(id), graph.dims(id));
    if (bytes >= kLeastReleasedBytes) services_.done_reading(graph.value(id).data, bytes);
  }

  void* allocate_output(size_t index, DimsView dims) const { return control_.value().allocate_output(index, dims); }

  tenon_string make_string(std::string_view text) const { return control_.value().make_string(text); }

  void set_control(std::optional<sdk::RunControl> control) { control_ = control; }
  void allow_flushing(bool is_allowed) { flushes_ = is_allowed && settings_.flushes_denormals; }

  void throw_if_cancelled() const {
    if (control_) control_->throw_if_cancelled();
  }

 private:
  static constexpr double kCyclesBetweenChecks = 3e6;
  static constexpr int64_t kItemsBetweenChecks = 1 << 15;
  static constexpr uint32_t kCallsBetweenChecks = 256;
  static constexpr size_t kLeastReleasedBytes = size_t{128} << 10;

  sdk::Services services_;
  Settings settings_;
  Packings* packings_;
  std::optional<sdk::RunControl> control_;
  bool flushes_ = false;
  bool is_alone_ = false;
};

}  // namespace tenon::cpu
