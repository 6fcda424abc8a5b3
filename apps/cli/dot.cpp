#include "dot.hpp"

#include <array>
#include <iostream>
#include <nlohmann/json.hpp>

#include "terminal.hpp"

namespace tenon::cli {
namespace {

constexpr std::array kColours{"lightblue", "palegreen", "khaki", "lightpink", "plum", "lightsalmon"};

std::string escaped(const Json& value) {
  std::string text;
  for (const char letter : printable(json_text(value))) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter == '\n' ? ' ' : letter;
    if (letter == '&') text += "amp;";
  }
  return text;
}

}  // namespace

void print_dot(const Json& routing) {
  const Json& nodes = routing["nodes"];
  std::map<std::string, size_t> colours;
  const auto device_of = [&](size_t node) {
    return escaped(nodes[node]["backend"]) + ':' + escaped(nodes[node]["device_id"]);
  };
  std::cout << "digraph model {\n  node [shape=box, style=filled];\n";
  for (size_t i = 0; i < nodes.size(); ++i) {
    const char* colour = nodes[i]["place"] == "unsupported" ? "red" : "white";
    if (nodes[i]["place"] == "device")
      colour = kColours.at(colours.try_emplace(device_of(i), colours.size()).first->second % kColours.size());
    std::cout << "  n" << i << " [label=\"" << escaped(nodes[i]["op"]) << "\\n"
              << escaped(nodes[i]["name"]) << "\", tooltip=\"" << escaped(nodes[i]["reason"])
              << "\", fillcolor=" << colour << "];\n";
  }
  size_t number = 0;
  for (const Json& part : routing["partitions"]) {
    std::cout << "  subgraph cluster" << ++number << " {\n    label=\"" << device_of(part["nodes"][0]) << "\";\n   ";
    for (const Json& node : part["nodes"]) std::cout << " n" << node << ';';
    std::cout << "\n  }\n";
  }
  for (const Json& edge : routing["edges"]) {
    std::cout << "  n" << edge["from"] << " -> n" << edge["to"];
    const bool travels = nodes[edge["from"].get<size_t>()]["place"] == "device" && edge["bytes"] != 0 &&
                         device_of(edge["from"]) != device_of(edge["to"]);
    if (travels) std::cout << " [color=red, label=\"" << edge["bytes"] << " bytes\"]";
    std::cout << ";\n";
  }
  std::cout << "}\n";
}

}  // namespace tenon::cli
