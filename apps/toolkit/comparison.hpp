// Runs the same inputs on every ready device, with nothing standing in for one that goes wrong.
#pragma once

#include "toolkit/differences.hpp"

namespace tenon::toolkit {

struct ComparisonRequest {
  Model model;
  Inputs inputs;
  std::function<Config()> make_config;  // a fresh one each time, since it is changed
  Inputs expected{};                    // by output; if it is empty, the reference's results serve
  std::vector<std::string> outputs{};   // to compute; empty for all
  std::string backend{};                // "NAME" or "NAME:ID", to compare with the reference alone
  double tolerance = kUsualTolerance;
  std::optional<int> runs{};  // to time; by default up to 15, or a second's worth
  std::function<void(const std::string& activity)> on_progress{};
};

enum class Verdict {
  kReference,
  kAgrees,
  kDiffers,
  kFailed,
  kUnused,  // it takes none of the nodes
  kRandom   // it differs, but so does the reference from itself
};

const char* verdict_text(Verdict verdict);

// The first node after which what the device has computed differs from what the reference has.
struct Culprit {
  size_t index = 0;
  std::string op;
  std::string name;
  Difference difference;
};

struct DeviceResult {
  bool passes() const {
    return verdict != Verdict::kDiffers && verdict != Verdict::kFailed && verdict != Verdict::kRandom;
  }
  bool has_run() const { return verdict != Verdict::kFailed && verdict != Verdict::kUnused; }
  std::string label() const { return backend + ':' + id; }

  std::string backend;
  std::string id;
  std::string name;
  Verdict verdict = Verdict::kAgrees;
  Difference difference{};
  std::optional<Culprit> culprit{};
  std::string reason{};  // why it failed, is unused, or has no culprit
  size_t own_nodes = 0;  // the reference ran the rest
  size_t nodes = 0;
  double first_run_seconds = 0;
  double median_seconds = 0;
  uint64_t peak_bytes = 0;  // of weights, scratch memory and results
};

// The reference comes first. What it can't run is an error.
std::vector<DeviceResult> compare_devices(const ComparisonRequest& request);

}  // namespace tenon::toolkit
