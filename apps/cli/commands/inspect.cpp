#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "printing.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

// Nodes of one op that share a fate.
struct Group {
  std::string op;
  tenon_node_place place;
  std::string backend;
  std::string reason;

  auto operator<=>(const Group&) const = default;
};

std::map<Group, size_t> group_nodes(const NodeList& nodes) {
  std::map<Group, size_t> groups;
  for (const tenon_node_report& node : nodes) {
    ++groups[{node.op, node.place, node.backend, node.place == TENON_NODE_UNSUPPORTED ? node.reason : ""}];
  }
  return groups;
}

// A dimension is its size, else its name, else null. So is the shape of unknown rank.
Json ports_json(const std::vector<tenon_port>& ports) {
  Json list = Json::array();
  for (const tenon_port& port : ports) {
    Json shape = port.shape.rank == TENON_UNKNOWN ? Json() : Json::array();
    for (int64_t i = 0; i < port.shape.rank; ++i) {
      const Json name = *port.dim_names[i] != '\0' ? Json(port.dim_names[i]) : Json();
      shape.push_back(port.shape.dims[i] != TENON_UNKNOWN ? Json(port.shape.dims[i]) : name);
    }
    list.push_back({{"name", port.name}, {"dtype", tenon_dtype_name(port.dtype)}, {"shape", shape}});
  }
  return list;
}

Json model_json(const Model& model, const NodeList& nodes) {
  std::map<std::string, size_t> ops;
  Json unsupported = Json::array();
  for (const auto& [group, count] : group_nodes(nodes)) {
    ops[group.op] += count;
    if (group.place == TENON_NODE_UNSUPPORTED)
      unsupported.push_back({{"op", group.op}, {"nodes", count}, {"reason", group.reason}});
  }
  return {{"opset", model.opset()},
          {"producer", model.producer()},
          {"description", model.description()},
          {"version", model.version()},
          {"metadata", model.metadata()},
          {"inputs", ports_json(model.inputs())},
          {"optional_inputs", ports_json(model.optional_inputs())},
          {"outputs", ports_json(model.outputs())},
          {"ops", ops},
          {"unsupported", unsupported},
          {"nodes_by_backend", nodes_by_backend(nodes)}};
}

void print_ports(const char* heading, const std::vector<tenon_port>& ports) {
  std::vector<Row> table{{heading, "TYPE"}};
  for (const tenon_port& port : ports) table.push_back({port.name, type_text(port)});
  print_table(table);
  std::cout << '\n';
}

void print_metadata(const Model& model) {
  std::vector<Row> table{{"METADATA", "VALUE"}};
  for (const auto& [key, value] : model.metadata()) table.push_back({key, value});
  if (table.size() == 1) return;
  print_table(table);
  std::cout << '\n';
}

std::string fate(const Group& group) {
  switch (group.place) {
    case TENON_NODE_ON_DEVICE: return group.backend;
    case TENON_NODE_ON_HOST: return "the host";
    case TENON_NODE_UNSUPPORTED: return "UNSUPPORTED: " + group.reason;
    default: return "not checked, because of the unsupported ops";
  }
}

}  // namespace

void inspect(const Arguments& arguments) {
  const Host host = make_host(arguments);
  const Model model = with_sizes(load_model(host, arguments), arguments);
  std::optional<Progress> progress("Looking for devices");
  const NodeList nodes = preview_nodes(host, model, session_options(arguments));
  progress.reset();
  if (arguments.json) return print_json(model_json(model, nodes));

  const std::string producer = model.producer().empty() ? "" : ", from " + model.producer();
  std::cout << printable(model_name(arguments) + ": ONNX opset " + std::to_string(model.opset()) + producer) << "\n\n";
  if (!model.description().empty()) std::cout << printable(model.description()) << "\n\n";
  print_metadata(model);
  print_ports("INPUT", model.inputs());
  if (!model.optional_inputs().empty()) print_ports("OPTIONAL INPUT", model.optional_inputs());
  print_ports("OUTPUT", model.outputs());
  std::vector<Row> table{{"OP", "NODES", "RUNS ON"}};
  size_t unsupported = 0;
  for (const auto& [group, count] : group_nodes(nodes)) {
    table.push_back({group.op, std::to_string(count), fate(group)});
    if (group.place == TENON_NODE_UNSUPPORTED) unsupported += count;
  }
  print_table(table);
  std::cout << (unsupported == 0 ? "\nEvery op is supported.\n"
                                 : "\nThis model can't run: see the unsupported ops above.\n");
}

}  // namespace tenon::cli
