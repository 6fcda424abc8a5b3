// The devices on trial whose results have gone into something that lasts, such as a session's state.
#pragma once

#include "routing/model_verdicts.hpp"
#include "runtime/plan.hpp"

namespace tenon::core {

class Contributors {
 public:
  void note(const ModelVerdicts& verdicts, const Plan& plan) {
    for (const Stage& stage : plan.stages()) {
      if (!stage.device) continue;
      std::string& key = verdict_keys_[{stage.device, verdicts.digest()}];
      if (key.empty()) key = verdicts.key(*stage.device);
    }
  }

  // Throws TENON_DATA_LOST if a later trial has found one of them wrong.
  void require_trusted(Host& host) const {
    for (const auto& [source, key] : verdict_keys_) {
      const std::string fault = host.verdicts().get(key).fault;
      if (!fault.empty())
        fail(TENON_DATA_LOST, "the state came from ", source.first->label(), ", which has been rejected: ", fault);
    }
  }

 private:
  std::map<std::pair<DevicePtr, uint64_t>, std::string> verdict_keys_;  // by device and graph
};

}  // namespace tenon::core
