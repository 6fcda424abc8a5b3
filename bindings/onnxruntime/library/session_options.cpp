#include "library/session_options.hpp"

// Tenon shares packed weights between the sessions of a model by itself.
struct OrtPrepackedWeightsContainer {};

namespace tenon::ort {
namespace {

using Options = OrtSessionOptions;

void add_initializer(std::map<std::string, ValuePtr>& all, const std::string& name, const OrtValue& value) {
  require_host_memory(value.tensor().place());
  if (!all.emplace(name, ValuePtr::to(value)).second) invalid("the initializer \"", name, "\" has been given already");
}

void add_model_changes(Api& api) {
  api.AddFreeDimensionOverride = guarded([](Options& options, std::string_view denotation, int64_t size) {
    options.sizes_by_denotation[lower_case(denotation)] = size;
  });
  api.AddFreeDimensionOverrideByName = guarded(
      [](Options& options, std::string_view name, int64_t size) { options.sizes_by_name[std::string(name)] = size; });
  api.AddInitializer = guarded([](Options& options, std::string_view name, const OrtValue& value) {
    add_initializer(options.shared_initializers, std::string(name), value);
  });
  api.AddExternalInitializers =
      guarded([](Options& options, const char* const* names, const OrtValue* const* values, size_t count) {
        full_list_of(values, count, "initializers");
        for (const char* name : full_list_of(names, count, "names"))
          add_initializer(options.external_initializers, name, **values++);
      });
  api.AddExternalInitializersFromFilesInMemory = guarded(
      [](Options& options, const ORTCHAR_T* const* names, char* const* data, const size_t* sizes, size_t count) {
        full_list_of(data, count, "files' contents");
        list_of(sizes, count, "files' sizes");
        for (const std::filesystem::path name : full_list_of(names, count, "names")) {
          const FilePath location(name);
          if (!options.data_files.emplace(location.c_str(), std::as_bytes(std::span(*data++, *sizes++))).second)
            invalid("the data file \"", location.c_str(), "\" has been given already");
        }
      });
  api.SetOptimizedModelFilePath = guarded([](Options& options, PathText path) { options.saved_model = path; });
}

void add_config_entries(Api& api) {
  api.AddSessionConfigEntry = guarded([](Options& options, std::string_view key, std::string_view value) {
    add_config_entry(options.config, key, value);
  });
  api.HasSessionConfigEntry = guarded(
      [](const Options& options, std::string_view key, int& out) { out = options.config.contains(key) ? 1 : 0; });
  api.GetSessionConfigEntry = guarded([](const Options& options, std::string_view key, char* out, size_t& bytes) {
    const char* value = value_of(options.config, key);
    if (value == nullptr) invalid("the session has no config entry \"", key, '"');
    const size_t room = std::exchange(bytes, std::strlen(value) + 1);
    if (out == nullptr) return;
    if (room < bytes) invalid("the config entry \"", key, "\" needs ", bytes, " bytes, and the buffer has ", room);
    std::copy_n(value, bytes, out);
  });
  api.GetSessionOptionsConfigEntries =
      guarded([](const Options& options, OrtKeyValuePairs*& out) { out = new OrtKeyValuePairs(options.config); });
}

void add_hints(Api& api) {
  api.SetSessionGraphOptimizationLevel = guarded([](Options&, int level) {
    if ((level < ORT_DISABLE_ALL || level > ORT_ENABLE_LAYOUT) && level != ORT_ENABLE_ALL)
      invalid("there is no graph optimization level ", level);
  });
  api.SetSessionExecutionMode = guarded([](Options& options, int mode) {
    if (mode != ORT_SEQUENTIAL && mode != ORT_PARALLEL) invalid("there is no execution mode ", mode);
    options.execution_mode = static_cast<ExecutionMode>(mode);
  });
  api.GetSessionExecutionMode =
      guarded([](const Options& options, ExecutionMode& out) { out = options.execution_mode; });
  api.EnableMemPattern = guarded([](Options& options) { options.uses_memory_pattern = true; });
  api.DisableMemPattern = guarded([](Options& options) { options.uses_memory_pattern = false; });
  api.GetMemPatternEnabled =
      guarded([](const Options& options, int& out) { out = options.uses_memory_pattern ? 1 : 0; });
  api.EnableCpuMemArena = Hint();
  api.DisableCpuMemArena = Hint();
  api.SetInterOpNumThreads = Hint();
  api.SetSessionLogVerbosityLevel = Hint();
  api.SessionOptionsSetCustomCreateThreadFn = Hint();
  api.SessionOptionsSetCustomThreadCreationOptions = Hint();
  api.SessionOptionsSetCustomJoinThreadFn = Hint();
  api.CreatePrepackedWeightsContainer =
      guarded([](OrtPrepackedWeightsContainer*& out) { out = new OrtPrepackedWeightsContainer(); });
  api.ReleasePrepackedWeightsContainer = release;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lower;
}

void add_session_options(Api& api) {
  api.CreateSessionOptions = guarded([](Options*& out) { out = new Options(); });
  api.CloneSessionOptions = guarded([](const Options& options, Options*& out) { out = new Options(options); });
  api.ReleaseSessionOptions = release;

  api.SetIntraOpNumThreads = guarded([](Options& options, int count) { options.host.threads = std::max(count, 0); });
  api.DisablePerSessionThreads = guarded([](Options& options) { options.uses_global_threads = true; });
  api.SetDeterministicCompute = guarded([](Options& options, bool is_on) { options.host.is_deterministic = is_on; });
  api.EnableProfiling = guarded([](Options& options, PathText prefix) { options.profile_prefix = prefix; });
  api.DisableProfiling = guarded([](Options& options) { options.profile_prefix.reset(); });
  api.SessionOptionsSetLoadCancellationFlag =
      guarded([](Options& options, bool cancels) { *options.cancels_loading = cancels; });

  api.SetSessionLogId = guarded([](Options& options, std::string_view id) { options.logger.id = id; });
  api.SetSessionLogSeverityLevel = guarded([](Options& options, int level) { options.log_level = level; });
  api.SetUserLoggingFunction = guarded([](Options& options, OrtLoggingFunction function, void* context) {
    options.logger = {function, context, options.logger.id};
  });
  add_model_changes(api);
  add_config_entries(api);
  add_hints(api);
}

}  // namespace tenon::ort
