// What the CPU plugin computes with.
#pragma once

#include "kernels/kernels.hpp"
#include "packings.hpp"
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

class Context {
 public:
  Context(sdk::Services services, const Kernels& kernels, Packings& packings)
      : services_(services), kernels_(&kernels), packings_(&packings) {}

  sdk::Services services() const { return services_; }
  Packings& packings() const { return *packings_; }
  const Kernels& kernels() const { return *kernels_; }
  int64_t worker_count() const { return static_cast<int64_t>(services_.worker_count()); }

  // Calls `body(begin, end, worker)` over [0, count). `item_cost` is in cycles. During a run, it throws within a few
  // milliseconds' worth of items once that is cancelled.
  template <class Body>
  void parallel_for(int64_t count, double item_cost, const Body& body) const {
    const auto step = static_cast<int64_t>(kCyclesBetweenChecks / std::max(item_cost, 1.0)) + 1;
    services_.parallel_for(count, item_cost, [&](int64_t begin, int64_t end, size_t worker) {
      for (; begin < end; begin += step) {
        if (control_) control_->throw_if_cancelled();
        body(begin, std::min(begin + step, end), static_cast<int64_t>(worker));
      }
    });
  }

  void* allocate_output(size_t index, DimsView dims) const { return control_.value().allocate_output(index, dims); }

  tenon_string make_string(std::string_view text) const { return control_.value().make_string(text); }

  void set_control(std::optional<sdk::RunControl> control) { control_ = control; }

 private:
  static constexpr double kCyclesBetweenChecks = 1e7;

  sdk::Services services_;
  const Kernels* kernels_;
  Packings* packings_;
  std::optional<sdk::RunControl> control_;
};

}  // namespace tenon::cpu
