// Asks each backend about each op.
#pragma once

#include "graph/example.hpp"
#include "registry/host.hpp"
#include "routing/router.hpp"

namespace tenon::core {

struct OpSurvey {
  struct Answer {
    std::string support;  // kernel, lowered, host or no
    std::string reason;   // for no
  };

  std::vector<Definition> ops;
  std::vector<DevicePtr> devices;            // the best ready one of each backend
  std::vector<std::vector<Answer>> answers;  // for each op, and within that for each device
};

// The question is the example in the op's definition.
OpSurvey survey_ops(Host& host);

}  // namespace tenon::core
