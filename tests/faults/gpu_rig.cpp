#include "faults/gpu_rig.hpp"

#include <cmath>
#include <cstring>

namespace tenon::test {

namespace fs = std::filesystem;

void GpuRig::add_plugin(const std::string& name) const {
  fs::copy_file(build_path("tests/miscompiled/" + plugin_file("miscompiled")), plugin(name));
}

void GpuRig::plant(const std::string& orders, const std::string& name) const {
  // On Windows, these fail while the plugin has the file open.
  const fs::path written = folder_.write("orders", orders);
  std::error_code busy;
  EXPECT_TRUE(soon([&] { return fs::rename(written, plugin(name) += ".fault", busy), !busy; }));
  EXPECT_TRUE(soon([&] { return fs::remove(plugin(name) += ".calls", busy), !busy; }));
}

size_t GpuRig::calls(const std::string& line, const std::string& name) const {
  std::ifstream file(plugin(name) += ".calls");
  size_t count = 0;
  for (std::string each; std::getline(file, each);) count += each == line ? 1 : 0;
  return count;
}

Host GpuRig::host(const std::string& yaml, const Platform& clock) const {
  plant("");
  Config config;
  config.add_text("backends: {vulkan: {enabled: no}, opencl: {enabled: no}}").add_plugin_dir(folder_.path());
  Host made(config.add_text(yaml), {.platform = clock});
  made.devices();
  plant("");
  return made;
}

Tensor noise(const std::vector<int64_t>& dims, uint32_t seed) {
  Tensor tensor(TENON_F32, dims);
  uint32_t state = seed * 2654435761U + 1;
  auto* element = static_cast<float*>(tenon_tensor_data(tensor.get()));
  for (const float* end = element + tensor.elements<float>().size(); element != end; ++element) {
    state = state * 1664525 + 1013904223;
    *element = static_cast<float>(state >> 8) / (1 << 23) - 1;
  }
  return tensor;
}

bool agree(const std::vector<Tensor>& actual, const std::vector<Tensor>& expected) {
  return std::ranges::equal(actual, expected, [](const Tensor& ours, const Tensor& theirs) {
    if (ours.dtype() != theirs.dtype() || !std::ranges::equal(ours.dims(), theirs.dims())) return false;
    if (std::memcmp(ours.bytes().data(), theirs.bytes().data(), theirs.bytes().size()) == 0) return true;
    if (theirs.dtype() != TENON_F32) return false;
    const float* got = ours.elements<float>().data();
    const float* wanted = theirs.elements<float>().data();
    float largest = 0;
    float error = 0;
    for (size_t i = 0, count = theirs.elements<float>().size(); i < count; ++i) {
      const float difference = got[i] > wanted[i] ? got[i] - wanted[i] : wanted[i] - got[i];
      if (!(difference >= 0) && std::isfinite(wanted[i])) return false;
      if (difference > error) error = difference;
      if (wanted[i] > largest || -wanted[i] > largest)
        largest = std::isfinite(wanted[i]) ? std::abs(wanted[i]) : largest;
    }
    return error <= 0.02F * largest;
  });
}

}  // namespace tenon::test
