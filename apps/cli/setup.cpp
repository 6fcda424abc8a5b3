#include "setup.hpp"

#include <fmt/format.h>

#include "fetch.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

std::string download_bar(uint64_t done, uint64_t total) {
  constexpr uint64_t kWidth = 30;
  const auto megabytes = [](uint64_t bytes) { return static_cast<double>(bytes) / 1e6; };
  if (total == 0) return fmt::format("Downloading: {:.1f} MB", megabytes(done));
  return fmt::format("Downloading [{:<{}}] {:.1f} of {:.1f} MB",
                     std::string(std::min(kWidth, done * kWidth / total), '#'), kWidth, megabytes(done),
                     megabytes(total));
}

}  // namespace

Config make_config(const Arguments& arguments) {
  Config config;
  // A command has one result to give, and no later run to gain from a trial in the background.
  if (!arguments.model.empty()) config.set("verify=first_run");
  config.use_environment(arguments.config);
  for (const std::string& setting : arguments.settings) config.set(setting);
  for (const std::string& folder : arguments.plugin_dirs) config.add_plugin_dir(folder);
  if (arguments.cache_dir) config.set_cache_dir(*arguments.cache_dir);
  if (arguments.threads) config.set("threads=" + std::to_string(*arguments.threads));
  return config;
}

Host make_host(const Arguments& arguments, tenon_scan scan) {
  Config config = make_config(arguments);
  // One command's result shouldn't depend on which device happens to be tested first.
  if (!arguments.model.empty()) config.set("startup_wait_ms=1000000000");
  const auto log = [](tenon_log_level level, const std::string& text) {
    if (level >= TENON_LOG_WARNING) print_notice("warning: " + text);
  };
  return Host(config, {log, scan});
}

std::string model_name(const Arguments& arguments) {
  const size_t scheme = arguments.model.find("://");
  if (scheme == std::string::npos) return arguments.model;
  std::string url = arguments.model.substr(0, arguments.model.find_first_of("?#"));
  const size_t server = scheme + 3;
  const size_t at = url.rfind('@', url.find('/', server));
  return at == std::string::npos || at < server ? url : url.erase(server, at + 1 - server);
}

Model load_model(const Host& host, const Arguments& arguments) {
  if (arguments.model.find("://") == std::string::npos && arguments.sha256.empty()) {
    const Progress progress("Loading the model");
    return Model(arguments.model, make_config(arguments));
  }
  const std::string cache = host.flag("cache_dir");
  const DownloadOptions options{Platform({.fetch = fetch_with_curl}), arguments.sha256,
                                cache.empty() ? "" : cache + "/downloads", make_config(arguments)};
  const Uninterrupted held;
  Progress progress("Loading the model");
  const Task<Model> task = Model::fetch_async({arguments.model}, options);
  while (!task.wait(50)) {
    if (Uninterrupted::has_signal()) task.cancel();
    const tenon_progress now = task.progress();
    progress.set(now.activity == TENON_ACTIVITY_FETCHING ? download_bar(now.done, now.total) : "Loading the model");
  }
  return task.result();
}

void reject_misconfigured(const DeviceList& devices) {
  for (const tenon_device_report& device : devices) {
    if (device.is_misconfigured != 0) throw std::runtime_error(device.reason);
  }
}

Session make_session(const Host& host, const Model& model, const Arguments& arguments) {
  Session session(host, model, session_options(arguments));
  reject_misconfigured(host.devices(0));
  return session;
}

Model with_sizes(const Model& model, const Arguments& arguments) {
  return toolkit::Sizes(model, arguments.inputs.shapes, arguments.inputs.dims).applied_to(model);
}

}  // namespace tenon::cli
