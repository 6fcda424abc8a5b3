#include "profile.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "system.hpp"

namespace tenon::cli {

Json save_profile(const Profile& profile, size_t runs, const std::string& file) {
  constexpr size_t kShown = 10;
  const std::string trace = profile.trace();
  if (std::ofstream stream(path_of(file), std::ios::binary); !(stream << trace << '\n' << std::flush))
    throw std::runtime_error(file + ": can't write it: " + std::generic_category().message(errno));

  std::map<std::array<std::string, 3>, double> times;
  double total = 0;
  const Json events = Json::parse(trace)["traceEvents"];
  for (const Json& event : events) {
    if (event.value("cat", "") != "op") continue;
    const double milliseconds = event["dur"].get<double>() / 1000 / static_cast<double>(runs);
    times[{event["name"], event["args"]["node"], event["args"]["device"]}] += milliseconds;
    total += milliseconds;
  }
  std::multimap<double, std::array<std::string, 3>, std::greater<>> by_time;
  for (const auto& [node, time] : times) by_time.emplace(time, node);
  Json slowest = Json::array();
  for (const auto& [time, node] : by_time) {
    if (slowest.size() == kShown) break;
    slowest.push_back({{"op", node[0]},
                       {"name", node[1]},
                       {"device", node[2]},
                       {"ms", time},
                       {"share", total > 0 ? time / total : 0}});
  }
  return slowest;
}

void print_slowest(const Json& slowest) {
  std::vector<Row> table{{"SLOWEST OP", "TIME", "SHARE", "DEVICE", "NODE"}};
  for (const Json& node : slowest) {
    table.push_back({node["op"], fmt::format("{:.3f} ms", node["ms"].get<double>()),
                     fmt::format("{:.1f}%", 100 * node["share"].get<double>()), node["device"], node["name"]});
  }
  print_table(table);
}

}  // namespace tenon::cli
