#include "profile.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "system.hpp"

namespace tenon::cli {

namespace {

using Node = std::array<std::string, 3>;  // its op, its name and its device

std::multimap<double, Node, std::greater<>> longest_first(const std::map<Node, double>& times) {
  std::multimap<double, Node, std::greater<>> by_time;
  for (const auto& [node, time] : times) by_time.emplace(time, node);
  return by_time;
}

}  // namespace

Json save_profile(const Profile& profile, size_t runs, const std::string& file) {
  constexpr size_t kShown = 10;
  const std::string trace = profile.trace();
  if (std::ofstream stream(path_of(file), std::ios::binary); !(stream << trace << '\n' << std::flush))
    throw std::runtime_error(file + ": can't write it: " + std::generic_category().message(errno));

  std::map<Node, double> times;
  double total = 0;
  const Json events = Json::parse(trace)["traceEvents"];
  for (const Json& event : events) {
    if (event.value("cat", "") != "op") continue;
    const double milliseconds = event["dur"].get<double>() / 1000 / static_cast<double>(runs);
    times[{event["name"], event["args"]["node"], event["args"]["device"]}] += milliseconds;
    total += milliseconds;
  }
  std::map<Node, double> op_times;
  for (const auto& [node, time] : times) op_times[{node[0], "", node[2]}] += time;
  const auto share = [&](double time) { return total > 0 ? time / total : 0; };
  Json slowest = Json::array();
  for (const auto& [time, node] : longest_first(times)) {
    if (slowest.size() == kShown) break;
    slowest.push_back({{"op", node[0]}, {"name", node[1]}, {"device", node[2]}, {"ms", time}, {"share", share(time)}});
  }
  Json totals = Json::array();
  for (const auto& [time, op] : longest_first(op_times))
    totals.push_back({{"op", op[0]}, {"device", op[2]}, {"ms", time}, {"share", share(time)}});
  return {{"op_totals", totals}, {"slowest_ops", slowest}};
}

void print_profile(const Json& summary) {
  const auto row_of = [](const Json& each) {
    return Row{each["op"], fmt::format("{:.3f} ms", each["ms"].get<double>()),
               fmt::format("{:.1f}%", 100 * each["share"].get<double>()), each["device"], each.value("name", "")};
  };
  for (const auto& [key, heading] : {std::pair("op_totals", "TOTAL BY OP"), {"slowest_ops", "SLOWEST OP"}}) {
    std::vector<Row> table{{heading, "TIME", "SHARE", "DEVICE", "NODE"}};
    for (const Json& each : summary[key]) table.push_back(row_of(each));
    print_line("");
    print_table(table);
  }
}

}  // namespace tenon::cli
