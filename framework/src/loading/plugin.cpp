#include "loading/plugin.hpp"

#include "base/text.hpp"
#include "platform/library.hpp"

namespace tenon::core {
namespace {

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

void add_device(std::vector<sdk::DeviceInfo>& devices, const tenon_device_info* given) {
  const tenon_device_info info = given != nullptr ? read_sized(given) : tenon_device_info{};
  if (info.id == nullptr || *info.id == '\0') invalid("the plugin listed a device with no id");
  if (std::ranges::count(devices, info.id, &sdk::DeviceInfo::id) != 0) {
    invalid("the plugin listed the device ", quote(info.id), " twice");
  }
  devices.push_back({info.id, sdk::to_properties(info.facts, info.facts != nullptr ? info.fact_count : 0)});
}

using Drivers = Collector<sdk::DriverList>;

template <auto Part>
void TENON_CALL add_text(void* context, const char* text) {
  if (text != nullptr) Drivers::add(context, [&](sdk::DriverList& list) { (list.*Part).emplace_back(text); });
}

}  // namespace

const tenon_plugin* load_plugin_table(const Path& file) {
  const auto entry = reinterpret_cast<decltype(&tenon_plugin_entry)>(load_function(file, "tenon_plugin_entry"));
  return entry(TENON_ABI_VERSION);
}

std::string build_of_file(const Path& file) {
  std::string build;
  sdk::catch_all([&] { build = content_id(file); }, [](tenon_status, const char*) {});
  return build;
}

Plugin::Plugin(const tenon_plugin* table, std::unique_ptr<LentServices> services, AppParts parts)
    : parts_(std::move(parts)), table_(checked_table(table)), services_(std::move(services)) {
  backend_ = table_.create_backend != nullptr
                 ? create_in_plugin(table_.release_backend, table_.create_backend, services_->abi())
                 : stand_in<tenon_backend>();
  if (!parts_.lent) return;
  const auto borrowing = extension<tenon_borrowing>(TENON_BORROWING_EXTENSION, TENON_BORROWING_REVISION);
  if (borrowing.borrow_context == nullptr) unsupported("the app lent it a context, and it can't borrow one");
  call_plugin(borrowing.borrow_context, backend_.get(), &parts_.lent->abi);
}

template <class T>
Owned<T> Plugin::stand_in() const {
  return Owned<T>(static_cast<T*>(parts_.linked ? parts_.linked->context : nullptr), {[](T* /*context*/) {}});
}

template <class Table>
Table Plugin::extension(const char* name, uint32_t revision) const {
  const void* given = table_.get_extension != nullptr ? table_.get_extension(backend_.get(), name, revision) : nullptr;
  return given != nullptr ? read_sized(static_cast<const Table*>(given)) : Table{};
}

bool Plugin::offers(const char* name, uint32_t revision) const {
  return table_.get_extension != nullptr && table_.get_extension(backend_.get(), name, revision) != nullptr;
}

PluginInfo Plugin::info() const {
  const auto options = extension<tenon_options>(TENON_OPTIONS_EXTENSION, TENON_OPTIONS_REVISION);
  // A plugin with no way to be given options has none.
  PluginInfo info{table_.default_priority, table_.prepare != nullptr && table_.create_buffer != nullptr,
                  options.struct_size != 0 || table_.open_device == nullptr};
  for (const tenon_flag* flag : std::span(options.flags, options.flag_count))
    info.options.push_back(Flag::of(read_sized(flag)));
  const auto ops = extension<tenon_custom_ops>(TENON_CUSTOM_OPS_EXTENSION, TENON_CUSTOM_OPS_REVISION);
  if (ops.definitions != nullptr) info.op_definitions = ops.definitions;
  return info;
}

sdk::DriverList Plugin::list_drivers() const {
  const auto drivers = extension<tenon_drivers>(TENON_DRIVERS_EXTENSION, TENON_DRIVERS_REVISION);
  if (drivers.list == nullptr || drivers.select == nullptr) return {};
  Drivers found;
  const tenon_driver_sink sink{sizeof(tenon_driver_sink), &found, add_text<&sdk::DriverList::names>,
                               add_text<&sdk::DriverList::watched_paths>,
                               add_text<&sdk::DriverList::watched_variables>};
  call_plugin(drivers.list, backend_.get(), &sink);
  return found.take();
}

void Plugin::select_driver(const std::string& name) const {
  if (std::ranges::count(list_drivers().names, name) == 0) fail(TENON_NOT_FOUND, "the driver ", name, " has gone");
  call_plugin(extension<tenon_drivers>(TENON_DRIVERS_EXTENSION, TENON_DRIVERS_REVISION).select, backend_.get(),
              name.c_str());
}

std::vector<sdk::DeviceInfo> Plugin::list_devices() const {
  using Devices = Collector<std::vector<sdk::DeviceInfo>>;
  Devices devices;
  const tenon_device_sink sink{sizeof(tenon_device_sink), &devices, [](void* context, const tenon_device_info* device) {
                                 Devices::add(context, [&](auto& list) { add_device(list, device); });
                               }};
  call_plugin(table_.list_devices, backend_.get(), &sink);
  std::vector<sdk::DeviceInfo> listed = devices.take();
  if (listed.empty()) fail(TENON_NOT_FOUND, "the plugin found no device");
  return listed;
}

Owned<tenon_device> Plugin::open_device(const sdk::OpenArgs& args) const {
  if (table_.open_device == nullptr) return stand_in<tenon_device>();
  const std::vector<tenon_pair> pairs = sdk::to_pairs(args.options);
  const tenon_open_args abi{sizeof(tenon_open_args), args.id.c_str(), pairs.data(), pairs.size(),
                            args.disabled_features.c_str()};
  return create_in_plugin(table_.release_device, table_.open_device, backend_.get(), &abi);
}

std::vector<uint64_t> Plugin::shared_inputs(const tenon_program* program, size_t output_count) const {
  const auto in_place = extension<tenon_in_place>(TENON_IN_PLACE_EXTENSION, TENON_IN_PLACE_REVISION);
  std::vector<uint64_t> inputs;
  for (size_t i = 0; in_place.shared_input != nullptr && i < output_count; ++i)
    inputs.push_back(in_place.shared_input(program, i));
  return inputs;
}

Owned<tenon_buffer> Plugin::borrow_buffer(tenon_device* device, const tenon_native_buffer& native) const {
  const auto borrowing = extension<tenon_borrowing>(TENON_BORROWING_EXTENSION, TENON_BORROWING_REVISION);
  if (borrowing.borrow_buffer == nullptr || table_.release_buffer == nullptr) unsupported("it can't borrow a buffer");
  return create_in_plugin(table_.release_buffer, borrowing.borrow_buffer, device, &native);
}

}  // namespace tenon::core
