#include "api/handles.hpp"
#include "platform/system.hpp"

using namespace tenon;
using namespace tenon::core;

static_assert(static_cast<int>(DeviceStatus::kFailed) == TENON_DEVICE_FAILED);

struct tenon_device_list : Counted {
  explicit tenon_device_list(std::vector<DeviceReport> given) : reports(std::move(given)) {
    for (const DeviceReport& report : reports) {
      Entry& entry = entries.emplace_back(Entry{.facts = sdk::to_pairs(report.facts)});
      for (const std::string& rule : report.rules) entry.rules.push_back(rule.c_str());
      entry.abi = {.struct_size = sizeof(tenon_device_report),
                   .status = static_cast<tenon_device_status>(report.status),
                   .backend = report.backend.c_str(),
                   .id = report.id.c_str(),
                   .reason = report.reason.c_str(),
                   .plugin_file = report.plugin_file.c_str(),
                   .priority = report.priority,
                   .default_priority = report.default_priority,
                   .rules = entry.rules.data(),
                   .rule_count = entry.rules.size(),
                   .facts = entry.facts.data(),
                   .fact_count = entry.facts.size()};
    }
  }

  struct Entry {
    std::vector<tenon_pair> facts;
    std::vector<const char*> rules;
    tenon_device_report abi;
  };
  std::vector<DeviceReport> reports;
  std::vector<Entry> entries;
};

namespace {

HostSetup setup_from(const tenon_config& config) {
  HostSetup setup{.config = config.config};
  std::vector<Path>& folders = setup.plugin_folders;
  for (const auto* list : {&config.first_plugin_dirs, &config.environment_plugin_dirs, &config.config.plugin_dirs}) {
    folders.insert(folders.end(), list->begin(), list->end());
  }
  if (!library_folder().empty()) folders.push_back(library_folder() / "tenon" / "plugins");
  return setup;
}

DeviceReport saved_report(const tenon_device_report& given) {
  const auto text = [](const char* value) { return std::string(value != nullptr ? value : ""); };
  DeviceReport report{.backend = std::string(required_text(given.backend, "a report's backend")),
                      .id = text(given.id),
                      .default_priority = std::clamp<int64_t>(given.default_priority, INT32_MIN, INT32_MAX),
                      .facts = sdk::to_properties(given.facts, given.facts != nullptr ? given.fact_count : 0)};
  if (report.id.empty()) {
    report.status = DeviceStatus::kFailed;
    report.reason = text(given.reason).empty() ? "the report has no device for this backend" : given.reason;
  }
  return report;
}

}  // namespace

tenon_status TENON_CALL tenon_host_create(const tenon_host_options* options, tenon_host** out_host,
                                          tenon_error** error) {
  return api_create(out_host, error, [&] {
    const tenon_host_options given = read_options(options);
    HostSetup setup = given.config != nullptr ? setup_from(*given.config) : setup_from(tenon_config());
    if (given.log != nullptr) {
      setup.log = [given](tenon_log_level level, const std::string& text) {
        given.log(given.log_context, level, text.c_str());
      };
    }
    auto handle = std::make_unique<tenon_host>();
    handle->host = std::make_shared<const Host>(std::move(setup));
    return handle;
  });
}

tenon_status TENON_CALL tenon_host_devices(const tenon_host* host, tenon_device_list** out_list, tenon_error** error) {
  return api_create(out_list, error,
                    [&] { return std::make_unique<tenon_device_list>(required(host, "the host").host->reports()); });
}

tenon_status TENON_CALL tenon_config_rank_devices(const tenon_config* config, const tenon_device_report* const* reports,
                                                  size_t count, tenon_device_list** out_list, tenon_error** error) {
  return api_create(out_list, error, [&] {
    std::vector<DeviceReport> saved;
    for (size_t i = 0; i < count; ++i) {
      required(reports, "the list of reports");
      saved.push_back(saved_report(read_options(&required(reports[i], "a report"))));
    }
    rank_devices(saved, required(config, "the config").config);
    return std::make_unique<tenon_device_list>(std::move(saved));
  });
}

size_t TENON_CALL tenon_device_list_count(const tenon_device_list* list) {
  return list != nullptr ? list->entries.size() : 0;
}

const tenon_device_report* TENON_CALL tenon_device_list_at(const tenon_device_list* list, size_t index) {
  return index < tenon_device_list_count(list) ? &list->entries[index].abi : nullptr;
}

TENON_DEFINE_COUNTING(tenon_host)
TENON_DEFINE_COUNTING(tenon_device_list)
