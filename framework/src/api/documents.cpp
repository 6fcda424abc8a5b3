#include "api/documents.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace tenon::core {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kStatuses{"ready", "denied", "disabled", "failed", "pending"};

std::string text_of(const Json& document) { return document.dump(-1, ' ', false, Json::error_handler_t::replace); }

int64_t whole(double number) { return static_cast<int64_t>(std::min(number, 9e18)); }

// With the keys of a rule's `then`, and only those that say something.
Json effects_json(const Effects& effects) {
  Json json = Json::object();
  if (effects.deny) json["deny"] = *effects.deny;
  if (effects.adjust != 0) json["adjust"] = effects.adjust;
  if (!effects.disable_ops.empty()) json["disable_ops"] = effects.disable_ops;
  if (!effects.disable_features.empty()) json["disable_features"] = effects.disable_features;
  if (!effects.options.empty()) json["options"] = effects.options;
  if (!effects.flags.empty()) json["flags"] = effects.flags;
  if (!effects.set.empty()) json["set"] = effects.set;
  return json;
}

Json typed(const Flag& flag, const std::string& text) {
  if (flag.type == TENON_FLAG_BOOL) return text == "true";
  if (flag.type == TENON_FLAG_INTEGER) return parse_integer(text).value_or(0);
  if (flag.type == TENON_FLAG_REAL) return parse_real(text).value_or(0);
  return text;
}

// Facts are text. In JSON, some are numbers and `features` is a list.
Json fact_json(std::string_view name, const std::string& text) {
  constexpr std::array<std::string_view, 4> kNumeric{"memory_mb", "compute_units", "vendor_id", "device_id"};
  if (name == "features") {
    std::vector<std::string> words = split(text, ' ');
    std::erase(words, "");
    return words;
  }
  const std::optional<int64_t> number = parse_integer(text);
  return number && concat(*number) == text && std::ranges::count(kNumeric, name) != 0 ? Json(*number) : Json(text);
}

}  // namespace

std::string report_document(std::span<const DeviceReport> reports) {
  Json devices = Json::array();
  for (const DeviceReport& report : reports) {
    Json facts = Json::object();
    for (const auto& [name, value] : report.facts) facts[name] = fact_json(name, value);
    Json rules = Json::array();
    for (const FiredRule& rule : report.rules) rules.push_back(rule.id);
    devices.push_back({{"backend", report.backend},
                       {"id", report.id},
                       {"status", kStatuses.at(static_cast<size_t>(report.status))},
                       {"priority", report.priority},
                       {"default_priority", report.default_priority},
                       {"rules", rules},
                       {"reason", report.reason},
                       {"same_as", report.same_as},
                       {"plugin_file", report.plugin_file},
                       {"facts", facts}});
  }
  return text_of({{"devices", devices}});
}

std::string check_document(const PluginCheck& check) {
  static constexpr std::array kVerdicts{"passed", "skipped", "warning", "failed"};
  Json findings = Json::array();
  for (const CheckNote& each : check.findings) {
    findings.push_back(
        {{"device", each.device},
         {"check", each.check},
         {"status", kVerdicts.at(static_cast<size_t>(each.kind) - static_cast<size_t>(CheckNote::Kind::kPassed))},
         {"detail", each.text},
         {"mend", each.mend}});
  }
  return text_of({{"backend", check.name}, {"passed", check.has_passed()}, {"findings", findings}});
}

std::string devices_document(std::span<const DeviceReport> reports) {
  Json devices = Json::array();
  for (const DeviceReport& report : reports) {
    Json rules = Json::array();
    for (const FiredRule& rule : report.rules) {
      rules.push_back({{"id", rule.id},
                       {"where", rule.origin.text},
                       {"then", effects_json(rule.then)},
                       {"reason", rule.reason},
                       {"source", rule.source}});
    }
    const auto name = report.facts.find("device_name");
    devices.push_back({{"backend", report.backend},
                       {"id", report.id},
                       {"name", name != report.facts.end() ? name->second : ""},
                       {"status", kStatuses.at(static_cast<size_t>(report.status))},
                       {"reason", report.reason},
                       {"base_priority", report.priority - report.effects.adjust},
                       {"base_priority_from", report.priority_origin},
                       {"priority", report.priority},
                       {"rules", rules},
                       {"effects", effects_json(report.effects)},
                       {"failed_features", report.failed_features},
                       {"same_as", report.same_as}});
  }
  return text_of({{"devices", devices}});
}

std::string routing_document(const RoutingSummary& summary) {
  static constexpr std::array kPlaces{"device", "host", "unsupported", "unchecked"};
  Json nodes = Json::array();
  for (const Placement& node : summary.placements) {
    nodes.push_back({{"name", node.name},
                     {"op", node.op},
                     {"place", kPlaces.at(static_cast<size_t>(node.kind))},
                     {"backend", node.device ? node.device->backend : ""},
                     {"device_id", node.device ? node.device->id : ""},
                     {"reason", node.reason}});
  }
  Json partitions = Json::array();
  double transferred = 0;
  for (const RoutingSummary::Part& part : summary.partitions) {
    partitions.push_back({{"backend", part.device->backend},
                          {"device_id", part.device->id},
                          {"isolated", part.device->is_isolated},
                          {"nodes", part.nodes},
                          {"flops", whole(part.flops)},
                          {"bytes_in", whole(part.bytes_in)},
                          {"bytes_out", whole(part.bytes_out)}});
    if (part.device->is_isolated || !part.device->declares_reference()) transferred += part.bytes_in + part.bytes_out;
  }
  Json edges = Json::array();
  for (const auto& [ends, bytes] : summary.edges)
    edges.push_back({{"from", ends.first}, {"to", ends.second}, {"bytes", whole(bytes)}});
  Json trials = Json::array();
  const auto milliseconds = [](double seconds) { return seconds >= 0 ? Json(seconds * 1e3) : Json(); };
  for (const RoutingSummary::Trial& trial : summary.trials) {
    trials.push_back({{"backend", trial.device->backend},
                      {"device_id", trial.device->id},
                      {"verdict", trial.verdict},
                      {"reason", trial.reason},
                      {"input_elements", trial.input_elements},
                      {"ms", milliseconds(trial.seconds)},
                      {"reference", trial.reference->label()},
                      {"reference_ms", milliseconds(trial.seconds >= 0 ? trial.reference_seconds : -1)}});
  }
  return text_of({{"nodes", nodes},
                  {"trials", trials},
                  {"partitions", partitions},
                  {"edges", edges},
                  {"bytes_transferred", whole(transferred)},
                  {"has_free_sizes", summary.has_free_sizes}});
}

std::string flags_document(std::span<const FlagValue> flags) {
  static constexpr std::array kTypes{"text", "bool", "integer", "real", "choice"};
  Json list = Json::array();
  for (const auto& [flag, value, set_by] : flags) {
    list.push_back({{"name", flag.name},
                    {"type", kTypes.at(static_cast<size_t>(std::clamp<int>(flag.type, 0, TENON_FLAG_CHOICE)))},
                    {"value", value ? typed(flag, value()) : Json()},
                    {"set_by", set_by},
                    {"default", flag.has_default ? typed(flag, flag.default_value) : Json()},
                    {"choices", flag.choices},
                    {"description", flag.description}});
  }
  return text_of({{"flags", list}});
}

std::string ops_document(const OpSurvey& survey) {
  Json devices = Json::array();
  for (const DevicePtr& device : survey.devices) devices.push_back({{"backend", device->backend}, {"id", device->id}});
  Json ops = Json::array();
  for (const Definition& definition : survey.ops) {
    const OpSchema& op = *definition.schema;
    Json backends = Json::object();
    for (const OpSurvey::Answer& answer : survey.answers[ops.size()]) {
      const std::string& backend = survey.devices[backends.size()]->backend;
      backends[backend] = {{"support", answer.support}, {"reason", answer.reason}};
    }
    ops.push_back({{"name", op.name}, {"family", op.family}, {"version", op.version}, {"backends", backends}});
  }
  return text_of({{"devices", devices}, {"ops", ops}});
}

std::string warnings_document(std::span<const std::string> warnings) { return text_of({{"warnings", warnings}}); }

// Each device is a thread of the trace.
std::string trace_document(std::span<const Span> spans) {
  Json events = Json::array();
  std::map<std::string, size_t> threads;
  const int64_t first = spans.empty() ? 0 : std::ranges::min(spans, {}, &Span::start).start;
  for (const Span& span : spans) {
    const auto [thread, is_new] = threads.try_emplace(span.device, threads.size() + 1);
    if (is_new)
      events.push_back({{"ph", "M"},
                        {"name", "thread_name"},
                        {"pid", 1},
                        {"tid", thread->second},
                        {"args", {{"name", span.device}}}});
    events.push_back({{"ph", "X"},
                      {"name", span.op.empty() ? span.name : span.op},
                      {"cat", span.op.empty() ? "partition" : "op"},
                      {"pid", 1},
                      {"tid", thread->second},
                      {"ts", static_cast<double>(span.start - first) / 1e3},
                      {"dur", span.seconds * 1e6},
                      {"args", {{"node", span.name}, {"device", span.device}}}});
  }
  return text_of({{"traceEvents", events}, {"displayTimeUnit", "ms"}});
}

}  // namespace tenon::core
