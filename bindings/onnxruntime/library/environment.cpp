#include "library/environment.hpp"

#include <cstdio>

#include "library/allocators.hpp"

struct OrtThreadingOptions {
  int threads = 0;
};

namespace tenon::ort {
namespace {

// It is never destroyed, since clients release their environment while the process exits.
struct Process {
  std::mutex mutex;
  std::unique_ptr<OrtEnv> environment;
  size_t references = 0;
};

Process& process() {
  static auto* const kOnly = new Process();
  return *kOnly;
}

int checked_level(int level) {
  if (level < ORT_LOGGING_LEVEL_VERBOSE || level > ORT_LOGGING_LEVEL_FATAL) invalid("there is no log level ", level);
  return level;
}

// The arguments only count for the first reference.
OrtEnv* take_environment(Logger logger, const char* id, int level, const OrtThreadingOptions* threading) {
  Process& own = process();
  const std::lock_guard lock(own.mutex);
  if (!own.environment) {
    logger.id = id != nullptr ? id : "";
    const auto threads = threading != nullptr ? std::optional(threading->threads) : std::nullopt;
    own.environment = std::make_unique<OrtEnv>(std::move(logger), level, threads);
  }
  ++own.references;
  return own.environment.get();
}

void ORT_API_CALL release_environment(OrtEnv* environment) noexcept {
  Process& own = process();
  std::unique_lock lock(own.mutex);
  if (environment == nullptr || environment != own.environment.get() || --own.references != 0) return;
  const std::unique_ptr<OrtEnv> last = std::move(own.environment);
  lock.unlock();
  last->log->close();
}

auto find_allocator(OrtEnv& environment, const OrtMemoryInfo& place) {
  return std::ranges::find_if(environment.allocators,
                              [&](const OrtAllocator* each) { return each->Info(each)->has_device_of(place); });
}

// Clients get it back. Tenon's own memory doesn't come from it.
void register_allocator(OrtEnv& environment, OrtAllocator& allocator) {
  const OrtMemoryInfo& place = *allocator.Info(&allocator);
  const std::lock_guard lock(process().mutex);
  if (const auto found = find_allocator(environment, place); found != environment.allocators.end())
    environment.allocators.erase(found);
  environment.allocators.push_back(&allocator);
}

void register_own_allocator(OrtEnv& environment, const OrtMemoryInfo& place) {
  require_host_memory(place);
  register_allocator(environment, default_allocator());
}

void add_shared_allocators(Api& api) {
  api.RegisterAllocator = guarded([](OrtEnv& environment, OrtAllocator& allocator) {
    if (allocator.Info(&allocator)->allocator == OrtArenaAllocator)
      invalid("an allocator of the app's must be registered as OrtDeviceAllocator");
    register_allocator(environment, allocator);
  });
  api.CreateAndRegisterAllocator = guarded([](OrtEnv& environment, const OrtMemoryInfo& place, const OrtArenaCfg*) {
    register_own_allocator(environment, place);
  });
  api.CreateAndRegisterAllocatorV2 = guarded([](OrtEnv& environment, const char*, const OrtMemoryInfo& place,
                                                auto... /*settings*/) { register_own_allocator(environment, place); });
  api.UnregisterAllocator = guarded([](OrtEnv& environment, const OrtMemoryInfo& place) {
    const std::lock_guard lock(process().mutex);
    const auto found = find_allocator(environment, place);
    if (found == environment.allocators.end()) invalid("no allocator is registered for \"", place.name, '"');
    environment.allocators.erase(found);
  });
  api.GetSharedAllocator = guarded([](OrtEnv& environment, const OrtMemoryInfo& place, OrtAllocator*& out) {
    const std::lock_guard lock(process().mutex);
    const auto found = find_allocator(environment, place);
    out = place.has_device_of(host_memory()) ? &default_allocator() : nullptr;
    if (found != environment.allocators.end()) out = *found;
  });
}

void add_threading_options(Api& api) {
  api.CreateThreadingOptions = guarded([](OrtThreadingOptions*& out) { out = new OrtThreadingOptions(); });
  api.ReleaseThreadingOptions = release;
  api.SetGlobalIntraOpNumThreads = guarded([](OrtThreadingOptions& options, int count) { options.threads = count; });
  api.SetGlobalSpinControl = guarded([](OrtThreadingOptions&, int allows) {
    if (allows != 0 && allows != 1) invalid("spinning is allowed by 1 and forbidden by 0, and not by ", allows);
  });
  api.SetGlobalInterOpNumThreads = Hint();
  api.SetGlobalDenormalAsZero = Hint();
  api.SetGlobalIntraOpThreadAffinity = Hint();
  api.SetGlobalCustomCreateThreadFn = Hint();
  api.SetGlobalCustomThreadCreationOptions = Hint();
  api.SetGlobalCustomJoinThreadFn = Hint();
  api.SetPerSessionThreadPoolCallbacks = Hint();
}

}  // namespace

std::shared_ptr<Log> Logger::open(int least_level) const {
  const auto write = [own = *this](OrtLoggingLevel level, const std::string& text) {
    if (own.function != nullptr)
      return own.function(own.context, level, "tenon", own.id.c_str(), "tenon", text.c_str());
    std::fputs(concat('[', "VIWEF"[level], ":tenon:", own.id, "] ", text, '\n').c_str(), stderr);
  };
  return std::make_shared<Log>(write, least_level);
}

void add_environment(Api& api) {
  using Threading = const OrtThreadingOptions&;
  api.CreateEnv = guarded(
      [](OrtLoggingLevel level, const char* id, OrtEnv*& out) { out = take_environment({}, id, level, nullptr); });
  api.CreateEnvWithCustomLogger =
      guarded([](OrtLoggingFunction function, void* context, OrtLoggingLevel level, const char* id, OrtEnv*& out) {
        out = take_environment({function, context}, id, level, nullptr);
      });
  api.CreateEnvWithGlobalThreadPools = guarded([](OrtLoggingLevel level, const char* id, Threading threading,
                                                  OrtEnv*& out) { out = take_environment({}, id, level, &threading); });
  api.CreateEnvWithCustomLoggerAndGlobalThreadPools =
      guarded([](OrtLoggingFunction function, void* context, OrtLoggingLevel level, const char* id, Threading threading,
                 OrtEnv*& out) {
        out = take_environment({function, context}, id, level, &threading);
      });
  api.CreateEnvWithOptions = guarded([](const OrtEnvCreationOptions& options, OrtEnv*& out) {
    if (options.log_id == nullptr) invalid("the environment's log_id is NULL");
    out = take_environment({options.custom_logging_function, options.custom_logging_param}, options.log_id,
                           checked_level(options.logging_severity_level), options.threading_options);
  });
  api.ReleaseEnv = release_environment;
  api.UpdateEnvWithCustomLogLevel =
      guarded([](OrtEnv& environment, OrtLoggingLevel level) { environment.log->set_least_level(level); });
  api.GetBuildInfoString = []() noexcept { return "ORT Build Info: Tenon " TENON_VERSION; };

  // There is no telemetry.
  api.EnableTelemetryEvents = Hint();
  api.DisableTelemetryEvents = Hint();
  api.SetLanguageProjection = Hint();
  add_shared_allocators(api);
  add_threading_options(api);
}

}  // namespace tenon::ort
