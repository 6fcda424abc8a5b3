// A folder with a copy of the miscompiled plugin, called "gpu", for hosts with Tenon's default settings.
#pragma once

#include "support/apps.hpp"

namespace tenon::test {

class GpuRig {
 public:
  GpuRig() { add_plugin("gpu"); }

  void add_plugin(const std::string& name) const;

  // "MODE OP [LEAST]". It also forgets the calls so far.
  void plant(const std::string& orders, const std::string& name = "gpu") const;
  size_t calls(const std::string& line, const std::string& name = "gpu") const;

  // Its devices have passed their self-tests, with no fault planted. The plugin is the CPU's in a worker, and so the
  // slower: by default the host's clock stands still, and every device is as fast as the reference.
  Host host(const std::string& yaml = "", const Platform& clock = Platform({.now = [] { return int64_t{0}; }})) const;

  std::string remembering() const { return "cache_dir: '" + (folder_.path() / "cache").string() + "'\n"; }

 private:
  std::filesystem::path plugin(const std::string& name) const { return folder_.path() / plugin_file(name); }

  TemporaryFolder folder_;
};

// Each row of it is 131,072 flops in a product, so 77 rows are enough to leave the app's process.
inline constexpr int64_t kWidth = 256;

// Seeded, from -1 to 1.
Tensor noise(const std::vector<int64_t>& dims, uint32_t seed);

// Whether no real is off by over 2% of the largest, and all else is equal.
bool agree(const std::vector<Tensor>& actual, const std::vector<Tensor>& expected);

}  // namespace tenon::test
