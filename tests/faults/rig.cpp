#include "faults/rig.hpp"

#include <unistd.h>

#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;

size_t count_descriptors() { return static_cast<size_t>(std::distance(fs::directory_iterator("/proc/self/fd"), {})); }

std::string text_in(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

}  // namespace

void Rig::SetUp() {
  descriptors_ = count_descriptors();
  add_plugin("bad");
}

void Rig::TearDown() {
  EXPECT_TRUE(soon([] { return children_of(::getpid()).empty(); })) << "a worker or a zombie is left";
  EXPECT_EQ(count_descriptors(), descriptors_);
  EXPECT_THAT(text_in("/proc/self/maps"), testing::Not(HasSubstr("memfd:tenon")));
}

fs::path Rig::plugin(const std::string& name) const { return folder_.path() / ("libtenon_" + name + ".so"); }

void Rig::add_plugin(const std::string& name) const {
  fs::copy_file(build_path("tests/faults/libtenon_fault.so"), plugin(name));
}

void Rig::plant(const std::string& orders, const std::string& name) const {
  fs::rename(folder_.write("orders", orders), plugin(name) += ".fault");
  fs::remove(plugin(name) += ".calls");
}

size_t Rig::calls(const std::string& line, const std::string& name) const {
  std::ifstream file(plugin(name) += ".calls");
  size_t count = 0;
  for (std::string each; std::getline(file, each);) count += each == line ? 1 : 0;
  return count;
}

Config Rig::config(const std::string& yaml) const {
  return cpu_config().add_plugin_dir(folder_.path()).set_cache_dir(folder_.path() / "cache").add_text(yaml);
}

const Model& negation() {
  static const Model model = [] {
    OnnxBuilder b;
    const auto kept = b.op("Neg", {b.input("x", {-1})});
    const auto sizes = b.op("Abs", {b.input("size", {1}, TENON_I64)});
    const auto y = b.op("Reshape", {kept, sizes});
    const std::string bytes = b.finish({y, b.op("NonZero", {y})});
    return Model(std::as_bytes(std::span(bytes)));
  }();
  return model;
}

bool answers_rightly(const Session& session, int seed, const RunOptions& options) {
  const int64_t count = 3 + seed % 7 * 1000;
  std::vector<float> x(static_cast<size_t>(count));
  std::vector<float> wanted(x.size());
  std::vector<int64_t> places;
  for (size_t i = 0; i < x.size(); ++i) {
    wanted[i] = -(x[i] = static_cast<float>((i + static_cast<size_t>(seed)) % 5));
    if (x[i] != 0) places.push_back(static_cast<int64_t>(i));
  }
  const auto y = session.run({{"x", Tensor({count}, x)}, {"size", Tensor({1}, std::vector{-count})}}, options);
  return std::ranges::equal(y[0].elements<float>(), wanted) && std::ranges::equal(y[1].elements<int64_t>(), places);
}

Row row_of(const Host& host, const std::string& backend) {
  for (const tenon_device_report& device : host.devices()) {
    if (device.backend == backend) return {device.status, device.reason};
  }
  return {-1, "no row"};
}

std::vector<std::string> events_of(const Host& host, tenon_event_kind kind) {
  std::vector<std::string> messages;
  while (const std::optional<Event> event = host.next_event()) {
    if (event->kind == kind) messages.push_back(event->message);
  }
  return messages;
}

std::vector<int> children_of(int parent) {
  std::vector<int> children;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    if (name[0] < '1' || name[0] > '9') continue;
    if (text_in(entry.path() / "status").find("\nPPid:\t" + std::to_string(parent) + '\n') != std::string::npos)
      children.push_back(std::stoi(name));
  }
  return children;
}

}  // namespace tenon::test
