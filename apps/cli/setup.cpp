#include "setup.hpp"

#include <fmt/format.h>

#include "fetch.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

// A name may have a = of its own, and so may a path. The first `required` ports aren't optional.
std::pair<std::string, std::string> split_input(const std::string& text, const std::vector<tenon_port>& ports,
                                                size_t required) {
  for (const tenon_port& port : ports) {
    const std::string prefix = std::string(port.name) + '=';
    if (text.starts_with(prefix)) return {port.name, text.substr(prefix.size())};
  }
  const size_t equals = text.find('=');
  if (equals != std::string::npos) return {text.substr(0, equals), text.substr(equals + 1)};
  if (required != 1) throw UsageError("-i takes NAME=FILE, not \"" + text + "\"");
  return {ports[0].name, text};
}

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

InputFiles::InputFiles(const Arguments& arguments, const Model& model)
    : model_file_(model_name(arguments)), only_(arguments.only) {
  std::vector<tenon_port> ports = model.inputs();
  const size_t required = ports.size();
  std::ranges::copy(model.optional_inputs(), std::back_inserter(ports));
  for (const std::string& text : arguments.inputs) {
    const auto [name, file] = split_input(text, ports, required);
    if (file.empty()) throw UsageError("-i " + text + " names no file");
    if (!files_.emplace(name, file).second) throw UsageError("input \"" + name + "\" is given twice");
    tensors_[name] = Tensor::load(file);
  }
}

Outputs InputFiles::run(const Session& session, const std::optional<Profile>& profile) const {
  try {
    return session.run(tensors_, {.profile = profile, .outputs = only_});
  } catch (const Error& error) {
    std::string files;
    for (const auto& [name, file] : files_) {
      if (std::string_view(error.what()).find("input \"" + name + '"') == std::string_view::npos) continue;
      files += (files.empty() ? "" : " and ") + file;
    }
    throw Error(error.status(), model_file_ + ": " + error.what() + (files.empty() ? "" : " (from " + files + ")"));
  }
}

}  // namespace tenon::cli
