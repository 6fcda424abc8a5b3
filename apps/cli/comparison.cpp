#include "comparison.hpp"

#include <nlohmann/json.hpp>

#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {

using toolkit::DeviceResult;

std::vector<DeviceResult> compare_as_asked(const Arguments& arguments, const Model& model, const RunInputs& inputs) {
  Progress progress("Looking for devices");
  const toolkit::ComparisonRequest request{
      .model = model,
      .inputs = inputs.tensors(),
      .make_config = [&] { return make_config(arguments); },
      .expected = toolkit::read_expected(model, arguments.expected),
      .outputs = arguments.only,
      .backend = arguments.backend,
      .tolerance = arguments.tolerance,
      .runs = arguments.runs,
      .on_progress = [&](const std::string& text) { progress.set(printable(text)); }};
  try {
    return toolkit::compare_devices(request);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (error.status() == TENON_NOT_FOUND) throw;
    inputs.explain(error);
  }
}

Json comparison_json(const std::vector<DeviceResult>& results, const Arguments& arguments) {
  Json rows = Json::array();
  for (const DeviceResult& result : results) {
    const auto measured = [&](auto value) { return result.has_run() ? Json(value) : Json(); };
    Json node;
    if (const std::optional<toolkit::Culprit>& culprit = result.culprit) {
      node = {{"index", culprit->index},
              {"op", culprit->op},
              {"name", culprit->name},
              {"detail", culprit->difference.detail}};
    }
    rows.push_back({{"backend", result.backend},
                    {"id", result.id},
                    {"name", result.name},
                    {"verdict", toolkit::verdict_text(result.verdict)},
                    {"error", measured(result.difference.error)},
                    {"output", result.difference.output},
                    {"detail", result.difference.detail},
                    {"first_node", node},
                    {"reason", result.reason},
                    {"own_nodes", measured(result.own_nodes)},
                    {"nodes", measured(result.nodes)},
                    {"first_run_ms", measured(result.first_run_seconds * 1e3)},
                    {"median_ms", measured(result.median_seconds * 1e3)},
                    {"peak_bytes", measured(result.peak_bytes)}});
  }
  return {{"passed", std::ranges::all_of(results, &DeviceResult::passes)},
          {"against", arguments.expected.empty() ? results[0].label() : "expected"},
          {"tolerance", arguments.tolerance},
          {"results", rows}};
}

}  // namespace tenon::cli
