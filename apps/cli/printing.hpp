// How commands print their results.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "toolkit/text.hpp"

namespace tenon::cli {

using toolkit::type_text;
using Json = nlohmann::ordered_json;

void print_json(const Json& json);

// A string as it is, a list with spaces between its items, and nothing for null.
std::string json_text(const Json& value);

using Row = std::vector<std::string>;

// Aligns the columns, and leaves out any that is empty below the first row.
void print_table(const std::vector<Row>& rows);

// Made safe for a terminal.
void print_line(const std::string& text);

using BackendCounts = std::map<std::string, size_t>;

BackendCounts nodes_by_backend(const NodeList& nodes);

// "49 on cpu, 2 on extra"
std::string counts_text(const BackendCounts& counts);

}  // namespace tenon::cli
