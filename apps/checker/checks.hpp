// The kit. Each function tells the host of its findings.
#pragma once

#include "trial.hpp"

namespace tenon::checker {

// Returns the devices, or none if the plugin is too broken to go on with.
std::vector<sdk::DeviceInfo> check_listing(const Subject& subject);

// Opening, verdicts, buffers and leaks. Returns false if the device is too broken to go on with.
bool check_abi_rules(const Subject& subject, const std::string& id);

// Ops, empty tensors, rebinding, threads and cancellation.
void check_device(const Subject& subject, const sdk::DeviceInfo& info, Host& reference);

}  // namespace tenon::checker
