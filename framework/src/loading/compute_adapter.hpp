// Gives a small plugin, which only has `compute`, the steps of a full one.
#pragma once

#include "resources/ledger.hpp"
#include "tenon/sdk/plugin.hpp"

namespace tenon::core {

std::unique_ptr<sdk::Device> adapt_compute(const tenon_plugin& table, tenon_device* device, AccountPtr account);

}  // namespace tenon::core
