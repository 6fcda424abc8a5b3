// The work on a model that Studio does in tasks. It touches no widget.
#pragma once

#include "bars.hpp"
#include "choices.hpp"
#include "toolkit/inputs.hpp"

namespace tenon::studio {

struct Work {
  Host host;
  Model model;
  toolkit::InputRequest inputs;
};

struct Outcome {
  Session session;
  toolkit::PreparedInputs inputs;
  Outputs outputs;
  bool is_bgr = false;
  double seconds = 0;
  QJsonObject routing{};  // as the library explains it, with the run's `input_elements`
  QList<Bar> slowest_ops{};
};

// `session` is that of the last run, if it still suits.
Outcome run_model(const Work& work, const std::string& backend, const std::optional<Session>& session);

struct Compared {
  QList<Bar> bars;       // each ready device's median time, and its error
  QStringList findings;  // about those that don't agree with the reference
};

Compared compare_devices(const Work& work, const Choices& choices);

}  // namespace tenon::studio
