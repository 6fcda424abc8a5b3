// A folder with a copy of the fault plugin, called "bad", and a model whose right answer is known.
#pragma once

#include <chrono>
#include <functional>

#include "support/apps.hpp"

namespace tenon::test {

// Fails the test if a process, a descriptor or some shared memory outlives it.
class Rig : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::filesystem::path plugin(const std::string& name = "bad") const;
  void add_plugin(const std::string& name) const;

  // "MODE CALL [DRIVER_VERSION]". It also forgets the calls so far.
  void plant(const std::string& orders, const std::string& name = "bad") const;
  size_t calls(const std::string& line, const std::string& name = "bad") const;

  // As cpu_config, with this folder's plugins.
  Config config(const std::string& yaml = "") const;
  Host host(const std::string& yaml = "", tenon_scan scan = TENON_SCAN_CACHED) const {
    return Host(config(yaml), {.scan = scan});
  }

  TemporaryFolder folder_;

 private:
  size_t descriptors_ = 0;
};

// Minus its input, through three partitions and a buffer on the device.
const Model& negation();

// Runs it on an input that depends on `seed`, and says whether the answer is right.
bool answers_rightly(const Session& session, int seed = 0, const RunOptions& options = {});

struct Row {
  tenon_device_status status;
  std::string reason;
};
Row row_of(const Host& host, const std::string& backend = "bad");

// Takes every event that is waiting, and gives the messages of this kind.
std::vector<std::string> events_of(const Host& host, tenon_event_kind kind);

template <class Body>
int64_t milliseconds_of(const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace tenon::test
