#include "library/session.hpp"

#include "library/allocators.hpp"
#include "library/type_info.hpp"

using namespace tenon;
using namespace tenon::ort;

OrtSession::OrtSession(std::shared_ptr<const ConfiguredHost> host, Session made, const OrtSessionOptions& options)
    : session(std::move(made)),
      inputs(session.model().inputs()),
      outputs(session.model().outputs()),
      host_(std::move(host)) {
  // Up to version 3 of the format, every weight had to be listed as an input.
  if (std::stoll(session.model().field("ir_version").value_or("4")) > 3)
    optional_inputs = session.model().optional_inputs();
  for (size_t i = 0; i < outputs.size(); ++i) output_indexes_.emplace(outputs[i].name, i);
  if (!options.profile_prefix) return;
  profile_ = std::make_shared<ProfileFile>(*options.profile_prefix);
  profile_start_ns = static_cast<uint64_t>(std::chrono::nanoseconds(profile_->start().time_since_epoch()).count());
}

OrtSession::~OrtSession() {
  const std::lock_guard lock(tasks_mutex_);
  for (const Task<void>& task : tasks_) task.wait();
  detail::guard(nullptr, [this] { end_profile(); });
}

size_t OrtSession::output_index(std::string_view name) const {
  const auto found = output_indexes_.find(name);
  if (found == output_indexes_.end()) invalid("Invalid output name: ", name, ". The model has no such output.");
  return found->second;
}

std::shared_ptr<const ProfileFile> OrtSession::profile() const {
  if (profile_start_ns == 0) return nullptr;
  const std::lock_guard lock(profile_mutex_);
  return profile_;
}

std::string OrtSession::end_profile() {
  std::unique_lock lock(profile_mutex_);
  const std::shared_ptr<const ProfileFile> ended = std::move(profile_);
  lock.unlock();
  return ended ? ended->write() : "";
}

// The lock keeps a release by `on_end` waiting until the task is in the list.
void OrtSession::start_task(std::function<void()> work, TaskOptions<void> options) {
  const std::lock_guard lock(tasks_mutex_);
  std::erase_if(tasks_, [](const Task<void>& each) { return each.has_ended(); });
  tasks_.emplace_back(std::move(work), std::move(options));
}

namespace tenon::ort {
namespace {

HostSettings host_settings(const OrtEnv& environment, const OrtSessionOptions& options) {
  HostSettings settings = options.host;
  if (!options.uses_global_threads) return settings;
  if (!environment.global_threads)
    fail(ORT_FAIL, "the session has no threads of its own, and the environment wasn't made with global thread pools");
  settings.threads = std::max(*environment.global_threads, 0);
  return settings;
}

void log_devices(const OrtEnv& environment, const OrtSessionOptions& options, const Session& session) {
  Logger logger = options.logger.function != nullptr ? options.logger : environment.logger;
  if (!options.logger.id.empty()) logger.id = options.logger.id;
  const auto log = logger.open(options.log_level >= 0 ? options.log_level : environment.log->least_level());
  if (!log->wants(ORT_LOGGING_LEVEL_INFO)) return;
  std::map<std::string, int> counts;
  for (const tenon_node_report& node : session.nodes()) {
    if (node.place == TENON_NODE_ON_DEVICE) ++counts[concat(node.backend, ':', node.device_id)];
  }
  std::string text = concat("Tenon ", tenon_version(), " has made a session");
  for (const auto& [device, count] : counts)
    text += concat(", with ", count, count == 1 ? " node on " : " nodes on ", device);
  log->write(ORT_LOGGING_LEVEL_INFO, text);
}

// The work is a task, since that is what can be cancelled.
OrtSession* create(const OrtEnv& environment, const ModelSource& source, const OrtSessionOptions* given) {
  constexpr int64_t kCancelCheckMs = 10;
  const OrtSessionOptions defaults;
  const OrtSessionOptions& options = given != nullptr ? *given : defaults;
  if (options.entry("ep.context_enable") == "1")
    fail(ORT_NOT_IMPLEMENTED,
         "Tenon writes no context model for ep.context_enable; it keeps what it compiles in its cache");
  const auto cancelled = [] { return Failure(ORT_MODEL_LOAD_CANCELED, "loading the model has been canceled"); };
  if (*options.cancels_loading) throw cancelled();

  const auto host = environment.hosts.find(host_settings(environment, options));
  const SessionOptions wishes{.backend = options.entry(kBackendKey),
                              .strict = options.entry("session.disable_cpu_ep_fallback") == "1"};
  const Task<Session> task =
      start_task([&] { return Session(host->host, load_model(source, options, host->config), wishes); });
  while (!task.wait(kCancelCheckMs)) {
    if (*options.cancels_loading) task.cancel();
  }
  try {
    log_devices(environment, options, task.result());
  } catch (const Error& error) {
    if (error.status() == TENON_CANCELLED) throw cancelled();
    throw;
  }
  return new OrtSession(host, task.result(), options);
}

std::span<const std::byte> model_bytes(const void* data, size_t bytes) {
  return list_of(static_cast<const std::byte*>(data), bytes, "the model's bytes");
}

template <auto Ports>
void fill_port_slots(auto& count, auto& name, auto& type) {
  static constexpr auto kAt = [](const OrtSession& session, size_t index) -> const tenon_port& {
    const std::vector<tenon_port>& ports = session.*Ports;
    if (index >= ports.size())
      fail(ORT_FAIL, "the index is ", index, ", and the model has ", ports.size(), " of those");
    return ports[index];
  };
  count = guarded([](const OrtSession& session, size_t& out) { out = (session.*Ports).size(); });
  name = guarded([](const OrtSession& session, size_t index, OrtAllocator& allocator, char*& out) {
    out = copy_text(allocator, kAt(session, index).name);
  });
  type = guarded(
      [](const OrtSession& session, size_t index, OrtTypeInfo*& out) { out = type_info_of(kAt(session, index)); });
}

// Every port is in host memory, and on no device that the client has chosen.
template <auto Ports>
void fill_place_slots(auto& memory, auto& devices) {
  static constexpr auto kFill = [](const OrtSession& session, auto* list, size_t count, auto entry) {
    if (count != (session.*Ports).size())
      invalid("the list has ", count, " entries; expected ", (session.*Ports).size());
    std::ranges::fill(list_of(list, count, "results"), entry);
  };
  memory = guarded([](const OrtSession& session, const OrtMemoryInfo** list, size_t count) {
    kFill(session, list, count, &host_memory());
  });
  devices = guarded(
      [](const OrtSession& session, const OrtEpDevice** list, size_t count) { kFill(session, list, count, nullptr); });
}

}  // namespace

void add_session(Api& api) {
  using Options = const OrtSessionOptions*;
  api.CreateSession = guarded([](const OrtEnv& environment, PathText path, Options options, OrtSession*& out) {
    out = nullptr;
    out = create(environment, std::filesystem::path(path), options);
  });
  api.CreateSessionFromArray =
      guarded([](const OrtEnv& environment, const void* data, size_t bytes, Options options, OrtSession*& out) {
        out = nullptr;
        out = create(environment, model_bytes(data, bytes), options);
      });
  api.CreateSessionWithPrepackedWeightsContainer = [](const OrtEnv* environment, const ORTCHAR_T* path, Options options,
                                                      OrtPrepackedWeightsContainer*, OrtSession** out) noexcept {
    return the_api().CreateSession(environment, path, options, out);
  };
  api.CreateSessionFromArrayWithPrepackedWeightsContainer =
      [](const OrtEnv* environment, const void* data, size_t bytes, Options options, OrtPrepackedWeightsContainer*,
         OrtSession** out) noexcept {
        return the_api().CreateSessionFromArray(environment, data, bytes, options, out);
      };
  api.ReleaseSession = release;

  fill_port_slots<&OrtSession::inputs>(api.SessionGetInputCount, api.SessionGetInputName, api.SessionGetInputTypeInfo);
  fill_port_slots<&OrtSession::outputs>(api.SessionGetOutputCount, api.SessionGetOutputName,
                                        api.SessionGetOutputTypeInfo);
  fill_port_slots<&OrtSession::optional_inputs>(api.SessionGetOverridableInitializerCount,
                                                api.SessionGetOverridableInitializerName,
                                                api.SessionGetOverridableInitializerTypeInfo);
  fill_place_slots<&OrtSession::inputs>(api.SessionGetMemoryInfoForInputs, api.SessionGetEpDeviceForInputs);
  fill_place_slots<&OrtSession::outputs>(api.SessionGetMemoryInfoForOutputs, api.SessionGetEpDeviceForOutputs);

  api.SessionEndProfiling = guarded([](OrtSession& session, OrtAllocator& allocator, char*& out) {
    out = copy_text(allocator, session.end_profile());
  });
  api.SessionGetProfilingStartTimeNs =
      guarded([](const OrtSession& session, uint64_t& out) { out = session.profile_start_ns; });
}

}  // namespace tenon::ort
