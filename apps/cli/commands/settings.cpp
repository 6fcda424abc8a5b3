// `tenon flags` and `tenon check-config`.
#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "printing.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {

void flags(const Arguments& arguments) {
  std::optional<Progress> progress("Asking the plugins");
  const Json report = Json::parse(make_host(arguments).flags());
  progress.reset();
  if (arguments.json) return print_json(report);
  std::vector<Row> table{{"FLAG", "VALUE", "SET BY", "MEANS"}};
  for (const Json& flag : report["flags"]) {
    table.push_back(
        {flag["name"], flag["value"].is_null() ? "-" : json_text(flag["value"]), flag["set_by"], flag["description"]});
  }
  print_table(table);
}

void check_config(const Arguments& arguments) {
  Arguments with_file = arguments;
  if (!arguments.model.empty() && arguments.config) throw UsageError("name the file once, with or without --config");
  if (!arguments.model.empty()) with_file.config = arguments.model;
  std::optional<Progress> progress("Asking the plugins");
  const Json report = Json::parse(Host(make_config(with_file)).check_config());
  progress.reset();
  if (arguments.json) return print_json(report);
  for (const Json& warning : report["warnings"])
    std::cout << "warning: " << printable(warning.get<std::string>()) << '\n';
  if (report["warnings"].empty()) std::cout << "The config is in order.\n";
}

}  // namespace tenon::cli
