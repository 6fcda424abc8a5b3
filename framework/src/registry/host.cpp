#include "registry/host.hpp"

#include <set>

#include "base/text.hpp"
#include "config/yaml.hpp"
#include "platform/system.hpp"

namespace tenon::core {
namespace {

// Returns false, and marks the report, if `body` throws.
template <class Body>
bool attempt(DeviceReport& report, const Body& body) {
  const auto mark = [&](tenon_status, const char* text) {
    report.status = DeviceStatus::kFailed;
    report.reason = text;
  };
  return sdk::catch_all(body, mark) == TENON_OK;
}

// A file's size and date tell one build of it from another. A plugin with no file only has its version.
FileCache cache_of(const PluginFile& file, const tenon_plugin* table, const Path& cache_dir) {
  const Path folder = cache_dir.empty() ? Path() : cache_dir / "plugins" / path_from_utf8(file.name);
  if (file.path.empty()) return {folder, table != nullptr && table->version != nullptr ? table->version : ""};
  const auto written = std::filesystem::last_write_time(file.path).time_since_epoch().count();
  return {folder, concat(std::filesystem::file_size(file.path), " ", written)};
}

std::vector<std::string> backend_names(const std::vector<DeviceReport>& reports) {
  std::set<std::string> names;
  for (const DeviceReport& report : reports) names.insert(canonical_key(report.backend));
  return {names.begin(), names.end()};
}

}  // namespace

Host::Host(HostSetup setup)
    : setup_(std::move(setup)),
      pool_(std::make_shared<ThreadPool>(config().threads > 0 ? static_cast<size_t>(config().threads)
                                                              : available_processors())) {
  for (const std::string& warning : config().warnings) log()(TENON_LOG_WARNING, warning);
  for (const LinkedPlugin& linked : setup_.linked_plugins) add_plugin({linked.name, {}}, linked.table);
  for (const PluginFile& file : find_plugins(setup_.plugin_folders, log())) add_plugin(file, nullptr);
  sort_devices(reports_);
  std::ranges::sort(devices_, {}, [&](const DevicePtr& device) {
    return std::ranges::find_if(reports_, [&](const DeviceReport& report) {
      return report.backend == device->backend() && report.id == device->id();
    });
  });
  warn_of_absent_backends();
}

void Host::add_plugin(const PluginFile& file, const tenon_plugin* table) {
  DeviceReport blank{.backend = file.name,
                     .facts = {{"backend", file.name}, {"os", os_name()}, {"arch", architecture_name()}},
                     .plugin_file = to_utf8(file.path)};
  const auto load = [&] {
    if (!file.path.empty()) table = load_plugin_table(file.path);
    auto services = std::make_unique<LentServices>(file.name, pool_, log(), cache_of(file, table, config().cache_dir));
    const auto plugin = std::make_shared<const Plugin>(table, std::move(services));
    blank.default_priority = plugin->table().default_priority;
    add_devices(plugin, blank);
  };
  if (config().backend(file.name).enabled && attempt(blank, load)) return;
  judge_device(reports_.emplace_back(blank), config());
}

void Host::add_devices(const std::shared_ptr<const Plugin>& plugin, const DeviceReport& blank) {
  std::vector<sdk::DeviceInfo> listed = plugin->list_devices();
  if (listed.empty()) fail(TENON_NOT_FOUND, "the plugin found no device");
  for (sdk::DeviceInfo& info : listed) {
    for (const auto& [name, value] : blank.facts) info.facts[name] = value;
    DeviceReport& report = reports_.emplace_back(blank);
    report.id = info.id;
    report.facts = info.facts;
    const Effects effects = judge_device(report, config());
    if (report.status != DeviceStatus::kReady) continue;
    attempt(report, [&] { devices_.push_back(std::make_shared<const Device>(plugin, info, effects)); });
  }
}

// One config serves many machines, so an absent backend is no error. It may be a typo, though.
void Host::warn_of_absent_backends() const {
  const Config shipped = shipped_config({});
  std::vector<std::string> known = backend_names(reports_);
  for (const auto& [name, settings] : shipped.backends) {
    if (std::ranges::count(known, name) == 0) known.push_back(name);
  }
  const auto check = [&](const std::string& name) {
    if (std::ranges::count(known, name) != 0) return;
    log()(TENON_LOG_WARNING,
          concat("the config names the backend ", quote(name), ", which has no plugin", suggest(name, known)));
  };
  for (const auto& [name, settings] : config().backends) check(name);
  for (const Route& route : config().routes) check(route.device.backend);
}

std::string Host::why_missing(const DeviceSelector& selector) const {
  std::vector<std::string> reasons;
  std::vector<std::string> ids;
  for (const DeviceReport& report : reports_) {
    if (!selector.backend.empty() && selector.backend != canonical_key(report.backend)) continue;
    ids.push_back(report.id);
    if (selector.id.empty() || report.id.empty() || selector.id == report.id) {
      reasons.push_back(concat(report.backend, ": ", report.reason));
    }
  }
  if (!reasons.empty()) return "no device is ready; " + join(reasons, "; ");
  if (!ids.empty()) return concat(selector.backend, " has no device ", quote(selector.id), suggest(selector.id, ids));
  if (!reports_.empty()) {
    return concat("there is no backend ", quote(selector.backend), suggest(selector.backend, backend_names(reports_)));
  }
  std::vector<std::string> folders;
  folders.reserve(setup_.plugin_folders.size());
  for (const Path& folder : setup_.plugin_folders) folders.push_back(to_utf8(folder));
  return "no plugin was found in " + join(folders, ", ");
}

}  // namespace tenon::core
