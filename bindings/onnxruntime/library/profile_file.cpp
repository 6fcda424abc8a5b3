#include "library/profile_file.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace tenon::ort {
namespace {

using Json = nlohmann::json;

// In UTC, and to the microsecond, so that two sessions' files don't clash.
std::string time_text(std::chrono::system_clock::time_point time) {
  using namespace std::chrono;
  const year_month_day day(floor<days>(time));
  const hh_mm_ss clock(floor<microseconds>(time - floor<days>(time)));
  std::array<char, 80> text{};
  std::snprintf(text.data(), text.size(), "_%04d-%02u-%02u_%02d-%02d-%02d_%06d", static_cast<int>(day.year()),
                static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                static_cast<int>(clock.hours().count()), static_cast<int>(clock.minutes().count()),
                static_cast<int>(clock.seconds().count()), static_cast<int>(clock.subseconds().count()));
  return text.data();
}

// Both are Chrome's format. ONNX Runtime's is a bare list, with its own words, and whole microseconds.
Json translated(const Json& trace) {
  Json events = Json::array();
  for (const Json& span : trace.at("traceEvents")) {
    if (span.at("ph") != "X") continue;
    const bool is_node = span.at("cat") == "op";
    const std::string name = span.at("args").at("node");
    Json details{{"provider", "TenonExecutionProvider"}, {"device", span.at("args").at("device")}};
    if (is_node) details["op_name"] = span.at("name");
    events.push_back({{"cat", is_node ? "Node" : "Session"},
                      {"name", is_node ? name + "_kernel_time" : name},
                      {"ph", "X"},
                      {"pid", span.at("pid")},
                      {"tid", span.at("tid")},
                      {"ts", std::llround(span.at("ts").get<double>())},
                      {"dur", std::llround(span.at("dur").get<double>())},
                      {"args", details}});
  }
  return events;
}

}  // namespace

ProfileFile::ProfileFile(std::filesystem::path prefix) : path_(std::move(prefix)) {
  path_ += time_text(start_) + ".json";
}

std::string ProfileFile::write() const {
  const FilePath name(path_);
  std::ofstream file(path_, std::ios::binary);
  if (!(file << translated(Json::parse(profile_.trace())).dump() << '\n').flush())
    fail(ORT_FAIL, "the profile ", name.c_str(), " can't be written");
  return name.c_str();
}

}  // namespace tenon::ort
