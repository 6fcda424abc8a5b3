#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "dot.hpp"
#include "printing.hpp"
#include "saved_devices.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

void print_line(size_t indent, const std::string& text) {
  std::cout << std::string(indent, ' ') << printable(text) << '\n';
}

std::string effects_text(const Json& effects) {
  std::string text;
  for (const auto& effect : effects.items()) {
    text += (text.empty() ? "" : ", ") + effect.key();
    const Json& value = effect.value();
    if (value.is_object()) {
      for (const auto& each : value.items()) text += ' ' + each.key() + '=' + json_text(each.value());
    } else if (value != true) {
      text += (value.is_number() && value > 0 ? " +" : " ") + json_text(value);
    }
  }
  return text.empty() ? "no effect of its own" : text;
}

void print_device(const Json& device, size_t rank) {
  const auto field = [&](const char* name) { return json_text(device[name]); };
  const std::string label = field("backend") + (field("id").empty() ? "" : ":" + field("id"));
  print_line(0, (field("status") == "ready" ? std::to_string(rank) + ". " : "-  ") + label +
                    (field("name").empty() ? "" : " (" + field("name") + ")") + ": " + field("status") + ", priority " +
                    field("priority"));
  print_line(3, "base priority " + field("base_priority") + ", from " + field("base_priority_from"));
  for (const Json& rule : device["rules"]) {
    print_line(
        3, "rule " + json_text(rule["id"]) + ", at " + json_text(rule["where"]) + ": " + effects_text(rule["then"]));
    if (!json_text(rule["reason"]).empty()) print_line(6, rule["reason"]);
    if (!json_text(rule["source"]).empty()) print_line(6, "Source: " + json_text(rule["source"]));
  }
  if (!field("same_as").empty()) print_line(3, "the same hardware as " + field("same_as"));
  if (!field("reason").empty()) print_line(3, field("reason"));
}

// Nodes of one op that share a fate share a line.
void print_nodes(const Json& nodes, const std::vector<size_t>& indexes) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const size_t i : indexes) groups[{nodes[i]["reason"], nodes[i]["op"]}].push_back(nodes[i]["name"]);
  std::string plain;
  for (const auto& [key, names] : groups) {
    if (key.first.empty()) plain += (plain.empty() ? "" : ", ") + std::to_string(names.size()) + ' ' + key.second;
  }
  if (!plain.empty()) print_line(3, plain);
  for (const auto& [key, names] : groups) {
    const std::string name = names.size() == 1 && !names[0].empty() ? " \"" + names[0] + '"' : "";
    if (!key.first.empty())
      print_line(3, std::to_string(names.size()) + ' ' + key.second + name + ", passed on by " + key.first);
  }
}

void print_trials(const Json& trials) {
  if (!trials.empty()) std::cout << '\n';
  for (const Json& trial : trials) {
    const std::string start = "Trial of " + json_text(trial["backend"]) + ':' + json_text(trial["device_id"]);
    if (trial["verdict"] == "wrong") {
      print_line(0, start + ": " + json_text(trial["reason"]));
      continue;
    }
    const std::string times = trial["reference_ms"].is_null()
                                  ? ""
                                  : fmt::format(", {:.3f} ms against {:.3f} ms on {}", trial["ms"].get<double>(),
                                                trial["reference_ms"].get<double>(), json_text(trial["reference"]));
    print_line(0, fmt::format("{} on {} input elements: {}{}", start, json_text(trial["input_elements"]),
                              json_text(trial["verdict"]), times));
  }
}

void print_routing(const Json& routing) {
  print_trials(routing["trials"]);
  size_t number = 0;
  for (const Json& part : routing["partitions"]) {
    std::cout << '\n';
    print_line(0, "Partition " + std::to_string(++number) + " on " + json_text(part["backend"]) + ':' +
                      json_text(part["device_id"]) + ": " + json_text(part["flops"]) + " flops, " +
                      json_text(part["bytes_in"]) + " bytes in, " + json_text(part["bytes_out"]) + " bytes out");
    print_nodes(routing["nodes"], part["nodes"]);
  }
  std::cout << '\n';
  bool can_run = true;
  for (const Json& node : routing["nodes"]) {
    if (node["place"] != "unsupported") continue;
    print_line(0, "Unsupported: " + json_text(node["op"]) + " \"" + json_text(node["name"]) +
                      "\": " + json_text(node["reason"]));
    can_run = false;
  }
  if (!can_run) return;
  print_line(0, "Bytes transferred in each run: " + json_text(routing["bytes_transferred"]));
  if (routing["has_free_sizes"] == true)
    print_line(0,
               "Free sizes count as 1 here; --shape and --dim set them.\nA run whose real sizes are below "
               "min_offload_flops stays in the app's process.");
}

Json routing_of(const Host& host, const Model& model, const Arguments& arguments) {
  const auto preview = [&](const Model& which) {
    return Json::parse(preview_nodes(host, which, session_options(arguments)).explain());
  };
  const Model sized = with_sizes(model, arguments);
  Json routing = preview(sized);
  // Trials are remembered for the model as apps run it.
  if (sized.get() != model.get()) routing["trials"] = preview(model)["trials"];
  return routing;
}

}  // namespace

void explain(const Arguments& arguments) {
  if (arguments.device_info && !arguments.model.empty())
    throw UsageError("a model can't be routed on a saved report's devices");
  if (arguments.dot && (arguments.model.empty() || arguments.json))
    throw UsageError("--dot needs a model, and doesn't go with --json");
  Json report;
  if (arguments.device_info) {
    report = Json::parse(rank_saved_devices(make_config(arguments), *arguments.device_info).explain());
  } else {
    const Host host = make_host(arguments);
    const Model model = arguments.model.empty() ? Model() : load_model(host, arguments);
    const Progress progress("Looking for devices");
    const DeviceList devices = host.devices(arguments.dot ? 0 : TENON_FOR_EVER);
    reject_misconfigured(devices);
    report = Json::parse(devices.explain());
    if (model) report.update(routing_of(host, model, arguments));
  }
  if (arguments.json) return print_json(report);
  if (arguments.dot) return print_dot(report);
  size_t rank = 0;
  for (const Json& device : report["devices"]) print_device(device, ++rank);
  if (report.contains("nodes")) print_routing(report);
}

}  // namespace tenon::cli
