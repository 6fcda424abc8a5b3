// yaml-cpp keeps its patterns in statics, which exit() destroys while the app's other threads may still be parsing.
#pragma once

namespace tenon::core {

// While one lives, exit() waits a moment before it destroys them. Once it has begun, making one throws, except on the
// thread that is exiting.
class YamlGate {
 public:
  YamlGate();
  YamlGate(const YamlGate&) = delete;
  YamlGate& operator=(const YamlGate&) = delete;
  ~YamlGate();
};

}  // namespace tenon::core
