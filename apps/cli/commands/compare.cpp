#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "comparison.hpp"
#include "setup.hpp"

namespace tenon::cli {
namespace {

using toolkit::concat;
using toolkit::DeviceResult;
using toolkit::quote;
using toolkit::Verdict;

Row row_of(const DeviceResult& result) {
  std::string verdict = toolkit::verdict_text(result.verdict);
  if (!result.passes())
    std::ranges::transform(verdict, verdict.begin(), [](unsigned char each) { return std::toupper(each); });
  if (!result.has_run()) return {result.label(), verdict, "-", "-", "-", "-", "-", result.name};
  return {result.label(),
          verdict,
          result.verdict == Verdict::kReference ? "-" : toolkit::number_text(result.difference.error, 2),
          fmt::format("{:.3f} ms", result.median_seconds * 1e3),
          fmt::format("{:.1f} ms", result.first_run_seconds * 1e3),
          fmt::format("{:.1f} MB", static_cast<double>(result.peak_bytes) / 1e6),
          concat(result.own_nodes, " of ", result.nodes),
          result.name};
}

void print_finding(const DeviceResult& result, const DeviceResult& reference) {
  if (result.verdict == Verdict::kFailed) print_line(concat('\n', result.label(), " failed: ", result.reason));
  if (result.verdict == Verdict::kUnused)
    print_line(
        concat('\n', result.label(), " takes none of the nodes", result.reason.empty() ? "" : ": ", result.reason));
  if (result.verdict != Verdict::kDiffers) return;
  print_line(concat('\n', result.label(), " differs in output ", quote(result.difference.output), ": ",
                    result.difference.detail));
  if (const std::optional<toolkit::Culprit>& node = result.culprit) {
    print_line(concat("  The first node that differs from ", reference.label(), "'s is ", node->op, ' ',
                      quote(node->name), ": ", node->difference.detail));
  } else if (!result.reason.empty()) {
    print_line("  " + result.reason);
  } else if (&result != &reference) {
    print_line(concat("  It agrees with ", reference.label(), '.'));
  }
}

}  // namespace

void compare(const Arguments& arguments) {
  const Model model = load_model(make_host(arguments), arguments);
  const RunInputs inputs(arguments, model, toolkit::Missing::kMadeUp);
  const std::vector<DeviceResult> results = compare_as_asked(arguments, model, inputs);
  if (arguments.json) {
    Json report = comparison_json(results, arguments);
    report["inputs"] = inputs.json();
    print_json(report);
  } else {
    inputs.print();
    std::vector<Row> table{{"DEVICE", "RESULT", "ERROR", "MEDIAN", "FIRST RUN", "MEMORY", "NODES", "NAME"}};
    for (const DeviceResult& result : results) table.push_back(row_of(result));
    print_line("");
    print_table(table);
    print_line(results.size() == 1 && arguments.expected.empty()
                   ? "\nThere is no other device to compare. --expect compares with outputs that you have."
                   : concat("\nAn error is the largest difference from ",
                            arguments.expected.empty() ? results[0].label() : "what is expected",
                            ", as a share of the output's largest value. Up to ", arguments.tolerance, " agrees."));
    for (const DeviceResult& result : results) print_finding(result, results[0]);
  }
  if (std::ranges::count(results, Verdict::kRandom, &DeviceResult::verdict) != 0) {
    throw std::runtime_error("the model is random: two runs on " + results[0].label() +
                             " differ. Compare it with inputs that turn its noise off.");
  }
  std::vector<std::string> wrong;
  for (const DeviceResult& result : results) {
    if (!result.passes()) wrong.push_back(result.label());
  }
  if (!wrong.empty()) throw std::runtime_error("the comparison fails on " + toolkit::joined(wrong, " and "));
}

}  // namespace tenon::cli
