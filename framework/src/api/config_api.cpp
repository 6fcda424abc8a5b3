#include "api/handles.hpp"
#include "platform/system.hpp"

using namespace tenon::core;

namespace {

// A layer that fails halfway changes nothing.
template <class Body>
tenon_status change(tenon_config* config, tenon_error** error, const Body& body) {
  return api_call(error, [&] {
    Config changed = required(config, "the config").config;
    body(changed);
    config->config = std::move(changed);
  });
}

Path user_config_file() {
  if (Path named = environment_path("TENON_CONFIG"); !named.empty()) return named;
  const Path folder = user_config_folder();
  const Path file = folder / "tenon" / "tenon.yaml";
  std::error_code unreadable;
  return !folder.empty() && std::filesystem::exists(file, unreadable) ? file : Path();
}

}  // namespace

tenon_config::tenon_config() : config(shipped_config(library_folder())) {}

tenon_status TENON_CALL tenon_config_create(tenon_config** out_config, tenon_error** error) {
  return api_create(out_config, error, [] { return std::make_unique<tenon_config>(); });
}

tenon_status TENON_CALL tenon_config_use_environment(tenon_config* config, const char* path, tenon_error** error) {
  return change(config, error, [&](Config& changed) {
    const Path cache = user_cache_folder();
    if (changed.cache_dir.empty() && !cache.empty()) changed.cache_dir = cache / "tenon";
    const Path file = path != nullptr ? required_path(path) : user_config_file();
    if (!file.empty()) changed.apply_file(file);
    config->environment_plugin_dirs = environment_path_list("TENON_PLUGIN_PATH");
  });
}

tenon_status TENON_CALL tenon_config_add_file(tenon_config* config, const char* path, tenon_error** error) {
  return change(config, error, [&](Config& changed) { changed.apply_file(required_path(path)); });
}

tenon_status TENON_CALL tenon_config_add_text(tenon_config* config, const char* yaml, tenon_error** error) {
  return change(config, error, [&](Config& changed) {
    std::error_code no_working_directory;
    changed.apply_text(required_text(yaml, "the text"), "config", std::filesystem::current_path(no_working_directory));
  });
}

tenon_status TENON_CALL tenon_config_set(tenon_config* config, const char* setting, tenon_error** error) {
  return change(config, error, [&](Config& changed) { changed.apply_setting(required_text(setting, "the setting")); });
}

tenon_status TENON_CALL tenon_config_add_plugin_dir(tenon_config* config, const char* path, tenon_error** error) {
  return api_call(error, [&] {
    const Path folder = required_path(path);
    std::error_code missing;
    if (!std::filesystem::is_directory(folder, missing))
      fail(TENON_NOT_FOUND, path, ": there is no such plugin folder");
    required(config, "the config").first_plugin_dirs.push_back(std::filesystem::absolute(folder));
  });
}

tenon_status TENON_CALL tenon_config_set_cache_dir(tenon_config* config, const char* path, tenon_error** error) {
  return change(config, error,
                [&](Config& changed) { changed.cache_dir = std::filesystem::absolute(required_path(path)); });
}

TENON_DEFINE_COUNTING(tenon_config)
