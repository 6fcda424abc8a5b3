#include "setup.hpp"

#include "terminal.hpp"

namespace tenon::cli {
namespace {

// A name may have a = of its own, and so may a path.
std::pair<std::string, std::string> split_input(const std::string& text, const std::vector<tenon_port>& ports) {
  for (const tenon_port& port : ports) {
    const std::string prefix = std::string(port.name) + '=';
    if (text.starts_with(prefix)) return {port.name, text.substr(prefix.size())};
  }
  const size_t equals = text.find('=');
  if (equals != std::string::npos) return {text.substr(0, equals), text.substr(equals + 1)};
  if (ports.size() != 1) throw UsageError("-i takes NAME=FILE, not \"" + text + "\"");
  return {ports[0].name, text};
}

}  // namespace

Config make_config(const Arguments& arguments) {
  Config config;
  config.use_environment(arguments.config ? arguments.config->c_str() : nullptr);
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
  const auto log = [](void* /*context*/, tenon_log_level level, const char* text) {
    if (level >= TENON_LOG_WARNING) print_notice(std::string("warning: ") + text);
  };
  return Host(config, log, nullptr, scan);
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

InputFiles::InputFiles(const Arguments& arguments, const Model& model) : model_file_(arguments.model) {
  for (const std::string& text : arguments.inputs) {
    const auto [name, file] = split_input(text, model.inputs());
    if (file.empty()) throw UsageError("-i " + text + " names no file");
    if (!files_.emplace(name, file).second) throw UsageError("input \"" + name + "\" is given twice");
    tensors_[name] = Tensor::load(file);
  }
}

std::vector<Tensor> InputFiles::run(const Session& session, const Profile* profile) const {
  try {
    return session.run(tensors_, nullptr, profile);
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
