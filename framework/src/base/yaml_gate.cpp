#include "base/yaml_gate.hpp"

#include <yaml-cpp/yaml.h>

#include <cstdlib>

#include "base/cancel.hpp"

namespace tenon::core {
namespace {

// It has each kind of token. Its directive has no number, which yaml-cpp would read in the app's locale.
constexpr const char* kSample = R"(%TAG ! x
--- # comment
a: &x [b, {c: d, "e":f}, 'g''h', "\u0069\
  j"]
? k
: *x
l:
  - !!str m
  - !<n> o
p: |
  q
...
)";

std::atomic<int> parsers{0};
std::atomic<std::thread::id> exiting{std::thread::id()};

// The wait is bounded, since a child of fork() counts threads that it lacks, and Windows has ended them by now.
void close_gate() {
  exiting = std::this_thread::get_id();
  for (int waits = 0; waits < 1000 && parsers != 0; ++waits) std::this_thread::sleep_for(Milliseconds(1));
}

}  // namespace

YamlGate::YamlGate() {
  // A handler runs before the destructors of the statics that were made before it, so they are all made first.
  [[maybe_unused]] static const int registered = (YAML::Load(kSample), std::atexit(close_gate));
  ++parsers;
  if (const std::thread::id id = exiting; id == std::thread::id() || id == std::this_thread::get_id()) return;
  --parsers;
  fail(TENON_CANCELLED, "the process is exiting");
}

YamlGate::~YamlGate() { --parsers; }

}  // namespace tenon::core
