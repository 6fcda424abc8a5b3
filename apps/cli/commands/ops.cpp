#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "printing.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {

void ops(const Arguments& arguments) {
  std::optional<Progress> progress("Asking the plugins");
  const Json report = Json::parse(make_host(arguments).ops());
  progress.reset();
  if (arguments.json) return print_json(report);
  std::vector<Row> table{{"OP", "FAMILY"}};
  for (const Json& device : report["devices"]) table[0].push_back(device["backend"]);
  for (const Json& op : report["ops"]) {
    Row& row = table.emplace_back(Row{op["name"], op["family"]});
    for (const Json& answer : op["backends"]) row.push_back(answer["support"]);
  }
  print_table(table);
  std::cout
      << "\nEach backend was asked about a typical node, of f32 where the op allows that. A lowered op runs there as\n"
         "simpler ones. `tenon inspect MODEL` answers for a model's own nodes.\n";
}

}  // namespace tenon::cli
