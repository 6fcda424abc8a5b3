#include "api/documents.hpp"
#include "api/handles.hpp"

using namespace tenon;
using namespace tenon::core;

static_assert(static_cast<int>(DeviceStatus::kPending) == TENON_DEVICE_PENDING);

struct tenon_device_list : Counted {
  explicit tenon_device_list(std::vector<DeviceReport> given) : reports(std::move(given)) {
    for (const DeviceReport& report : reports) {
      Entry& entry = entries.emplace_back(Entry{.facts = sdk::to_pairs(report.facts)});
      for (const FiredRule& rule : report.rules) entry.rules.push_back(rule.id.c_str());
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
                   .fact_count = entry.facts.size(),
                   .same_as = report.same_as.c_str(),
                   .is_misconfigured = report.is_misconfigured ? 1 : 0};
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

tenon_status TENON_CALL tenon_host_devices(const tenon_host* host, int64_t timeout_ms, tenon_device_list** out_list,
                                           tenon_error** error) {
  return api_create(out_list, error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    const DeviceListPtr device_list = timeout_ms == 0
                                          ? current->device_list()
                                          : current->wait_for({DeviceQuery::Coverage::kAll}, patience_of(timeout_ms));
    return std::make_unique<tenon_device_list>(device_list->reports);
  });
}

tenon_status TENON_CALL tenon_device_list_explain(const tenon_device_list* list, tenon_text** out_json,
                                                  tenon_error** error) {
  return api_create(out_json, error,
                    [&] { return std::make_unique<tenon_text>(devices_document(required(list, "the list").reports)); });
}

tenon_status TENON_CALL tenon_device_list_report(const tenon_device_list* list, tenon_text** out_json,
                                                 tenon_error** error) {
  return api_create(out_json, error,
                    [&] { return std::make_unique<tenon_text>(report_document(required(list, "the list").reports)); });
}

tenon_status TENON_CALL tenon_config_check_plugin(const tenon_config* config, const char* path, tenon_text** out_json,
                                                  tenon_error** error) {
  return api_create(out_json, error, [&] {
    return std::make_unique<tenon_text>(
        check_document(check_plugin(required(config, "the config").config, required_path(path))));
  });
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

TENON_DEFINE_COUNTING(tenon_device_list)
