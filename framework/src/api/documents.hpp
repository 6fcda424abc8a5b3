// The JSON that the API gives. docs/cli.md describes the fields, which may only be added to.
#pragma once

#include "config/flag_values.hpp"
#include "device_tests/op_survey.hpp"
#include "registry/ranking.hpp"
#include "remote/plugin_check.hpp"
#include "routing/summary.hpp"
#include "runtime/profile.hpp"

namespace tenon::core {

std::string devices_document(std::span<const DeviceReport> reports);
std::string report_document(std::span<const DeviceReport> reports);
std::string check_document(const PluginCheck& check);
std::string routing_document(const RoutingSummary& summary);
std::string flags_document(std::span<const FlagValue> flags);
std::string ops_document(const OpSurvey& survey);
std::string warnings_document(std::span<const std::string> warnings);
std::string trace_document(std::span<const Span> spans);

}  // namespace tenon::core
