#include "registry/plugin.hpp"

#include <cstring>

#include "base/text.hpp"
#include "platform/library.hpp"
#include "registry/compute_adapter.hpp"

namespace tenon::core {
namespace {

template <class T>
T read_sized(const T* given) {
  T copy{};
  std::memcpy(&copy, given, std::min<size_t>(given->struct_size, sizeof(T)));
  return copy;
}

void check_group(std::string_view names, std::initializer_list<bool> present) {
  if (std::ranges::min(present) != std::ranges::max(present)) invalid("the plugin has only some of ", names);
}

tenon_plugin checked_table(const tenon_plugin* given) {
  const auto own = TENON_ABI_MAJOR(TENON_ABI_VERSION);
  if (given == nullptr) unsupported("the plugin can't work with this host, whose ABI has version ", own);
  const tenon_plugin t = read_sized(given);
  if (TENON_ABI_MAJOR(t.abi_version) != own) {
    unsupported("the plugin has ABI version ", TENON_ABI_MAJOR(t.abi_version), ", and this host has version ", own);
  }
  if (t.list_devices == nullptr || t.supports == nullptr) invalid("the plugin lacks list_devices or supports");
  if (t.compute == nullptr && t.prepare == nullptr) invalid("the plugin has neither compute nor prepare");
  const auto has = [](auto function) { return function != nullptr; };
  check_group("create_backend and release_backend", {has(t.create_backend), has(t.release_backend)});
  check_group("open_device and release_device", {has(t.open_device), has(t.release_device)});
  check_group("prepare, release_program, create_execution, release_execution, bind and run",
              {has(t.prepare), has(t.release_program), has(t.create_execution), has(t.release_execution), has(t.bind),
               has(t.run)});
  check_group("create_buffer, release_buffer, upload and download",
              {has(t.create_buffer), has(t.release_buffer), has(t.upload), has(t.download)});
  return t;
}

// A sink's state. Nothing may be thrown through the plugin, so a failure waits here.
template <class Result>
struct Collector {
  Result result;
  std::exception_ptr error;

  template <class Body>
  static void add(void* context, const Body& body) noexcept {
    auto& self = *static_cast<Collector*>(context);
    try {
      body(self.result);
    } catch (...) {
      self.error = std::current_exception();
    }
  }

  Result take() {
    if (error) std::rethrow_exception(error);
    return std::move(result);
  }
};

void add_device(std::vector<sdk::DeviceInfo>& devices, const tenon_device_info* given) {
  const tenon_device_info info = given != nullptr ? read_sized(given) : tenon_device_info{};
  if (info.id == nullptr || *info.id == '\0') invalid("the plugin listed a device with no id");
  if (std::ranges::count(devices, info.id, &sdk::DeviceInfo::id) != 0) {
    invalid("the plugin listed the device ", quote(info.id), " twice");
  }
  devices.push_back({info.id, sdk::to_properties(info.facts, info.facts != nullptr ? info.fact_count : 0)});
}

using Verdicts = Collector<std::vector<std::string>>;

void set_verdict(void* context, size_t node, const char* reason) {
  Verdicts::add(context, [&](std::vector<std::string>& reasons) {
    if (node >= reasons.size()) fail(TENON_FAILED, "the plugin judged node ", node, " of ", reasons.size());
    reasons[node] = reason;
  });
}

}  // namespace

const tenon_plugin* load_plugin_table(const Path& file) {
  const auto entry = reinterpret_cast<decltype(&tenon_plugin_entry)>(load_function(file, "tenon_plugin_entry"));
  return entry(TENON_ABI_VERSION);
}

Plugin::Plugin(const tenon_plugin* table, std::unique_ptr<LentServices> services)
    : table_(checked_table(table)), services_(std::move(services)) {
  if (table_.create_backend != nullptr) {
    backend_ = create_in_plugin(table_.release_backend, table_.create_backend, services_->abi());
  }
}

std::vector<sdk::DeviceInfo> Plugin::list_devices() const {
  using Devices = Collector<std::vector<sdk::DeviceInfo>>;
  Devices devices;
  const tenon_device_sink sink{sizeof(tenon_device_sink), &devices, [](void* context, const tenon_device_info* device) {
                                 Devices::add(context, [&](auto& list) { add_device(list, device); });
                               }};
  call_plugin(table_.list_devices, backend_.get(), &sink);
  return devices.take();
}

Owned<tenon_device> Plugin::open_device(const std::string& id, const Effects& effects) const {
  const Properties& options = effects.options;
  if (table_.open_device == nullptr) {
    if (!options.empty()) invalid("unknown option ", quote(options.begin()->first), "; this plugin has none");
    return nullptr;
  }
  const std::vector<tenon_pair> pairs = sdk::to_pairs(options);
  const std::string masked = join({effects.disable_features.begin(), effects.disable_features.end()}, " ");
  const tenon_open_args args{sizeof(tenon_open_args), id.c_str(), pairs.data(), pairs.size(), masked.c_str()};
  return create_in_plugin(table_.release_device, table_.open_device, backend_.get(), &args);
}

Device::Device(std::shared_ptr<const Plugin> plugin, sdk::DeviceInfo info, const Effects& effects)
    : plugin_(std::move(plugin)),
      info_(std::move(info)),
      disabled_ops_(effects.disable_ops),
      opened_(plugin_->open_device(info_.id, effects)),
      steps_(plugin_->table()) {
  if (steps_.prepare != nullptr) return;
  adapter_ = adapt_compute(plugin_->table(), opened_.get());
  steps_ = sdk::device_table();
}

std::vector<std::string> Device::judge(const tenon_graph* graph) const {
  static constexpr const char* kNoReason = "declined, with no reason given";
  Verdicts verdicts{.result = std::vector<std::string>(graph->node_count, kNoReason)};
  const tenon_verdict_sink sink{
      .struct_size = sizeof(tenon_verdict_sink),
      .context = &verdicts,
      .accept = [](void* context, size_t node) { set_verdict(context, node, ""); },
      .decline = [](void* context, size_t node,
                    const char* why) { set_verdict(context, node, why != nullptr && *why != '\0' ? why : kNoReason); },
  };
  call_plugin(plugin_->table().supports, opened_.get(), graph, &sink);
  return verdicts.take();
}

}  // namespace tenon::core
