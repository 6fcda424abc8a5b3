// The work on a model that Studio does in tasks. It touches no widget.
#pragma once

#include "bars.hpp"
#include "pictures.hpp"

namespace tenon::studio {

struct Work {
  Host host;
  Model model;
  QStringList files;  // for each input; one with none gets zeros
  Scaling scaling{};
};

struct Outcome {
  Session session;
  Tensor first_input;
  Outputs outputs;
  double seconds = 0;
  QJsonObject routing{};
  QList<Bar> slowest_ops{};
};

// `session` is that of the last run, if it still suits.
Outcome run_model(const Work& work, const std::string& backend, const std::optional<Session>& session);

// The median time on each ready device.
QList<Bar> compare_devices(const Work& work);

}  // namespace tenon::studio
