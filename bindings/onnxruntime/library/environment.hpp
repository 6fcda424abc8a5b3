// A process has one environment, which lasts while a client holds a reference to it.
#pragma once

#include "library/memory_info.hpp"
#include "shared/hosts.hpp"

namespace tenon::ort {

// A client's logger. Without a function, lines go to standard error, as ONNX Runtime's do.
struct Logger {
  OrtLoggingFunction function = nullptr;
  void* context = nullptr;
  std::string id{};

  std::shared_ptr<Log> open(int least_level) const;
};

}  // namespace tenon::ort

struct OrtEnv {
  OrtEnv(tenon::ort::Logger given, int least_level, std::optional<int> threads)
      : logger(std::move(given)), log(logger.open(least_level)), hosts(log), global_threads(threads) {}

  tenon::ort::Logger logger;
  std::shared_ptr<tenon::ort::Log> log;
  mutable tenon::ort::Hosts hosts;
  std::optional<int> global_threads;      // if it was made with global thread pools
  std::vector<OrtAllocator*> allocators;  // those that were registered
};
