#include "runs.hpp"

#include "toolkit/comparison.hpp"

namespace tenon::studio {
namespace {

using toolkit::concat;
using toolkit::Verdict;

constexpr size_t kMostOps = 8;

// Totals by op and device, the longest first.
QList<Bar> slowest_ops(const Profile& profile) {
  std::map<std::pair<QString, QString>, double> totals;
  double all = 0;
  for (const tenon_timing& node : profile.timings()) {
    totals[{node.op, node.device}] += node.wall_seconds;
    all += node.wall_seconds;
  }
  QList<Bar> bars;
  for (const auto& [op, seconds] : totals) {
    bars.append({op.first, seconds, QString("%1, %2%").arg(time_text(seconds)).arg(100 * seconds / all, 0, 'f', 0),
                 op.second.section(':', 0, 0)});
  }
  std::ranges::stable_sort(bars, std::greater(), &Bar::length);
  return bars.mid(0, kMostOps);
}

Bar bar_of(const toolkit::DeviceResult& result) {
  const QString title =
      QString::fromStdString(result.name.empty() ? result.label() : result.backend + ": " + result.name);
  if (!result.has_run()) return {title, 0, result.verdict == Verdict::kUnused ? "takes none of the nodes" : "failed"};
  std::string text = concat(", ", toolkit::verdict_text(result.verdict));
  if (result.verdict != Verdict::kReference) text += ", error " + toolkit::number_text(result.difference.error, 1);
  if (result.own_nodes != result.nodes) text += concat(", ", result.own_nodes, " of ", result.nodes, " nodes");
  return {title, result.median_seconds, time_text(result.median_seconds) + QString::fromStdString(text),
          QString::fromStdString(result.backend)};
}

std::string finding_of(const toolkit::DeviceResult& result) {
  if (result.verdict == Verdict::kFailed) return result.label() + " failed: " + result.reason;
  if (result.verdict == Verdict::kRandom) return "The model is random, so its results can't be compared.";
  if (!result.culprit) return concat(result.label(), " differs from the reference: ", result.difference.detail);
  return concat(result.label(), " differs from the reference, first at ", result.culprit->op, ' ',
                toolkit::quote(result.culprit->name), ": ", result.culprit->difference.detail);
}

}  // namespace

Outcome run_model(const Work& work, const std::string& backend, const std::optional<Session>& session) {
  const toolkit::PreparedInputs prepared = toolkit::prepare_inputs(work.model, work.inputs);
  const Inputs& inputs = prepared.tensors;
  Outcome outcome{session ? *session : Session(work.host, work.model, {backend}), prepared, Outputs(work.model),
                  work.inputs.pixels.is_bgr};
  // A first run at these sizes also sizes memory, compiles kernels and starts the devices' trials.
  outcome.session.run(inputs);
  outcome.session.settle();
  QElapsedTimer timer;
  timer.start();
  outcome.outputs = outcome.session.run(inputs);
  outcome.seconds = static_cast<double>(timer.nsecsElapsed()) / 1e9;
  const Profile profile;
  outcome.session.run(inputs, {.profile = profile});
  outcome.slowest_ops = slowest_ops(profile);
  outcome.routing = QJsonDocument::fromJson(QByteArray::fromStdString(outcome.session.nodes().explain())).object();
  double elements = 0;
  for (const auto& [name, tensor] : inputs) elements += static_cast<double>(toolkit::element_count(tensor));
  outcome.routing["input_elements"] = elements;
  return outcome;
}

Compared compare_devices(const Work& work, const Choices& choices) {
  // Zeros would hide most faults.
  toolkit::InputRequest inputs = work.inputs;
  inputs.missing = toolkit::Missing::kMadeUp;
  const auto make_config = [&] {
    try {
      return choices.config();
    } catch (const Error&) {
      return Config();  // as the engine has, with a notice
    }
  };
  Compared compared;
  for (const toolkit::DeviceResult& result :
       toolkit::compare_devices({work.model, toolkit::prepare_inputs(work.model, inputs).tensors, make_config})) {
    compared.bars.append(bar_of(result));
    if (!result.passes()) compared.findings.append(QString::fromStdString(finding_of(result)));
  }
  compared.findings.removeDuplicates();
  return compared;
}

}  // namespace tenon::studio
