#include "api/documents.hpp"
#include "api/handles.hpp"
#include "device_tests/self_test.hpp"
#include "platform/system.hpp"
#include "registry/settings.hpp"

using namespace tenon;
using namespace tenon::core;

static_assert(static_cast<int>(EventKind::kDeviceOutpaced) == TENON_EVENT_DEVICE_OUTPACED);

namespace {

struct EventHandle : tenon_event, Counted {
  explicit EventHandle(Event given) : tenon_event{}, event(std::move(given)) {
    static_cast<tenon_event&>(*this) = {sizeof(tenon_event), static_cast<tenon_event_kind>(event.kind),
                                        event.backend.c_str(), event.device_id.c_str(), event.message.c_str()};
  }
  Event event;
};

std::function<std::string()> computed_once(std::function<std::string()> compute) {
  struct Memory {
    std::mutex mutex;
    std::optional<std::string> value;
  };
  return [compute = std::move(compute), memory = std::make_shared<Memory>()] {
    const std::lock_guard lock(memory->mutex);
    if (!memory->value) memory->value = compute();
    return *memory->value;
  };
}

// `setup` brings what a rescan keeps.
std::shared_ptr<Host> make_host(const ConfigState& state, tenon_scan scan, HostSetup setup) {
  if (scan < TENON_SCAN_CACHED || scan > TENON_SCAN_RETEST) invalid("the scan is ", scan, ", which is no tenon_scan");
  setup.config = state.config;
  setup.linked_plugins = state.linked_plugins;
  setup.lent_contexts = state.lent_contexts;
  for (AppFlag& flag : setup.config.app_flags) flag.compute = computed_once(flag.compute);
  std::vector<Path>& folders = setup.plugin_folders;
  for (const auto* list : {&state.first_plugin_dirs, &state.environment_plugin_dirs, &state.config.plugin_dirs}) {
    folders.insert(folders.end(), list->begin(), list->end());
  }
  if (!library_folder().empty()) folders.push_back(library_folder() / "tenon" / "plugins");
  setup.self_test = run_self_test;
  setup.lists_afresh = scan != TENON_SCAN_CACHED;
  setup.retests = scan == TENON_SCAN_RETEST;
  return std::make_shared<Host>(std::move(setup));
}

}  // namespace

tenon_status TENON_CALL tenon_host_create(const tenon_host_options* options, tenon_host** out_host,
                                          tenon_error** error) {
  return api_create(out_host, error, [&] {
    const tenon_host_options given = read_options(options);
    const auto loan = std::make_shared<Loan>();
    HostSetup setup{.now = clock_of(given.platform)};
    setup.log = [given, loan](tenon_log_level level, const std::string& text) {
      if (given.log != nullptr) given.log(given.log_context, level, text.c_str());
    };
    auto handle = std::make_unique<tenon_host>();
    if (given.config != nullptr) handle->config = static_cast<const ConfigState&>(*given.config);
    handle->host = make_host(handle->config, given.scan, std::move(setup));
    loan->arm(given.release_log_context, given.log_context);
    return handle;
  });
}

tenon_status TENON_CALL tenon_host_rescan(tenon_host* host, const tenon_config* config, tenon_scan scan,
                                          tenon_error** error) {
  return api_call(error, [&] {
    std::unique_lock lock(required(host, "the host").mutex);
    const std::shared_ptr<Host> before = host->host;
    ConfigState state = config != nullptr ? static_cast<const ConfigState&>(*config) : host->config;
    lock.unlock();
    if (config == nullptr) state = state.read_again();
    const HostSetup& kept = before->setup();
    std::shared_ptr<Host> next =
        make_host(state, scan, {.log = kept.log, .events = kept.events, .ledger = kept.ledger, .now = kept.now});
    next->prefer(before->preferred());
    lock.lock();
    host->config = std::move(state);
    host->host.swap(next);
    lock.unlock();
  });
}

tenon_status TENON_CALL tenon_host_use_backend(tenon_host* host, const char* backend, tenon_error** error) {
  return api_call(error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    const DeviceSelector selector = DeviceSelector::parse(text_or_empty(backend));
    if (!selector.backend.empty()) current->ready_device(selector);
    current->prefer(selector);
  });
}

tenon_status TENON_CALL tenon_host_flags(const tenon_host* host, tenon_text** out_json, tenon_error** error) {
  return api_create(out_json, error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    return std::make_unique<tenon_text>(
        flags_document(all_flags(current->config(), *current->wait_for({DeviceQuery::Coverage::kWinners}))));
  });
}

tenon_status TENON_CALL tenon_host_flag(const tenon_host* host, const char* key, tenon_text** out_value,
                                        tenon_error** error) {
  return api_create(out_value, error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    return std::make_unique<tenon_text>(
        flag_value(current->config(), *current->device_list(), required_text(key, "the key")));
  });
}

tenon_status TENON_CALL tenon_host_ops(const tenon_host* host, tenon_text** out_json, tenon_error** error) {
  return api_create(out_json, error, [&] {
    return std::make_unique<tenon_text>(ops_document(survey_ops(*required(host, "the host").current())));
  });
}

tenon_status TENON_CALL tenon_host_check_config(const tenon_host* host, tenon_text** out_json, tenon_error** error) {
  return api_create(out_json, error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    return std::make_unique<tenon_text>(
        warnings_document(check_config(current->config(), *current->wait_for({DeviceQuery::Coverage::kListings}))));
  });
}

tenon_status TENON_CALL tenon_host_next_event(const tenon_host* host, int64_t timeout_ms, tenon_event** out_event,
                                              tenon_error** error) {
  return api_create(out_event, error, [&] {
    const std::shared_ptr<EventQueue> events = required(host, "the host").current()->setup().events;
    std::optional<Event> event = events->pop(patience_of(timeout_ms));
    return event ? std::make_unique<EventHandle>(std::move(*event)) : nullptr;
  });
}

void TENON_CALL tenon_event_retain(tenon_event* event) {
  if (event != nullptr) ++static_cast<EventHandle*>(event)->references;
}

void TENON_CALL tenon_event_release(tenon_event* event) {
  auto* handle = static_cast<EventHandle*>(event);
  if (handle != nullptr && --handle->references == 0) delete handle;
}

tenon_status TENON_CALL tenon_host_pollable_handle(const tenon_host* host, intptr_t* out_handle, tenon_error** error) {
  return api_call(error, [&] {
    required(out_handle, "the pointer for the result") =
        required(host, "the host").current()->setup().events->pollable_handle();
  });
}

TENON_DEFINE_COUNTING(tenon_host)
