#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "printing.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {

void check_plugin(const Arguments& arguments) {
  if (arguments.model.empty()) throw UsageError("the plugin's file is missing");
  std::optional<Progress> progress("Checking the plugin");
  const Json report = Json::parse(make_config(arguments).check_plugin(arguments.model));
  progress.reset();
  if (arguments.json) {
    print_json(report);
  } else {
    std::vector<Row> table{{"DEVICE", "CHECK", "RESULT", "DETAIL"}};
    for (const Json& each : report["findings"]) {
      table.push_back({each["device"], each["check"], each["status"] == "failed" ? "FAILED" : json_text(each["status"]),
                       each["detail"]});
      if (!json_text(each["mend"]).empty()) table.push_back({"", "", "", "To mend: " + json_text(each["mend"])});
    }
    print_table(table);
  }
  if (!report["passed"]) throw std::runtime_error(arguments.model + " does not pass");
  if (!arguments.json) std::cout << "\nThe plugin passes.\n";
}

}  // namespace tenon::cli
