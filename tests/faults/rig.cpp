#include "faults/rig.hpp"

#include "support/onnx_builder.hpp"

namespace tenon::test {

namespace fs = std::filesystem;

void Rig::SetUp() {
  descriptors_ = count_handles();
  EXPECT_FALSE(holds_shared_memory());
  add_plugin("bad");
}

void Rig::TearDown() {
  EXPECT_TRUE(soon([] { return children().empty(); })) << "a worker or a zombie is left";
  EXPECT_EQ(count_handles(), descriptors_);
  EXPECT_FALSE(holds_shared_memory());
}

fs::path Rig::plugin(const std::string& name) const { return folder_.path() / plugin_file(name); }

void Rig::add_plugin(const std::string& name) const {
  fs::copy_file(build_path("tests/faults/" + plugin_file("fault")), plugin(name));
}

void Rig::plant(const std::string& orders, const std::string& name) const {
  // On Windows, these fail while the plugin has the file open.
  const fs::path written = folder_.write("orders", orders);
  std::error_code busy;
  EXPECT_TRUE(soon([&] { return fs::rename(written, plugin(name) += ".fault", busy), !busy; }));
  EXPECT_TRUE(soon([&] { return fs::remove(plugin(name) += ".calls", busy), !busy; }));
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

}  // namespace tenon::test
