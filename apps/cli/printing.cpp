#include "printing.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "terminal.hpp"

namespace tenon::cli {
namespace {

// UTF-8's continuation bytes take no room.
size_t width_of(const std::string& text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace

void print_json(const Json& json) { std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n'; }

std::string json_text(const Json& value) {
  const auto scalar = [](const Json& item) { return item.is_string() ? item.get<std::string>() : item.dump(); };
  if (!value.is_array()) return value.is_null() ? "" : scalar(value);
  std::string text;
  for (const Json& item : value) text += (text.empty() ? "" : " ") + scalar(item);
  return text;
}

void print_table(const std::vector<Row>& rows) {
  std::vector<std::string> lines(rows.size());
  for (size_t column = 0; column < rows[0].size(); ++column) {
    size_t width = 0;
    for (const Row& row : std::span(rows).subspan(1)) width = std::max(width, width_of(row[column]));
    if (width == 0 && rows.size() > 1) continue;
    width = std::max(width, width_of(rows[0][column])) + 2;
    for (size_t i = 0; i < rows.size(); ++i)
      lines[i] += rows[i][column] + std::string(width - width_of(rows[i][column]), ' ');
  }
  for (std::string& line : lines) {
    std::ranges::replace(line, '\n', ' ');
    std::cout << printable(line.erase(line.find_last_not_of(' ') + 1)) << '\n';
  }
}

void print_line(const std::string& text) { std::cout << printable(text) << '\n'; }

BackendCounts nodes_by_backend(const NodeList& nodes) {
  BackendCounts counts;
  for (const tenon_node_report& node : nodes) {
    if (node.place == TENON_NODE_ON_DEVICE) ++counts[node.backend];
  }
  return counts;
}

std::string counts_text(const BackendCounts& counts) {
  std::string text;
  for (const auto& [backend, count] : counts)
    text += (text.empty() ? "" : ", ") + std::to_string(count) + " on " + backend;
  return text.empty() ? "none" : text;
}

}  // namespace tenon::cli
