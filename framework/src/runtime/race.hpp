// `policy: fastest`: times a model on each device, and remembers the winner.
#pragma once

#include "runtime/deployment.hpp"

namespace tenon::core {

class Race {
 public:
  Race(Host& host, const Graph& graph, std::string name);

  // Nothing unless a race among the very devices that are ready now has been remembered.
  std::optional<DeviceSelector> remembered_winner() const;

  // Waits for every device's verdict. One that fails, or whose answers differ, can't win.
  std::optional<DeviceSelector> run(std::span<const Tensor> inputs) const;

 private:
  std::string key(const Roster& roster) const;

  Host& host_;
  const Graph& graph_;
  std::string name_;
  HealthRecord record_;
};

}  // namespace tenon::core
