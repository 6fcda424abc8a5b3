// A device that is open in a worker, behind the plugin ABI.
#pragma once

#include "remote/worker.hpp"

namespace tenon::core {

// The worker ends with the link. `timeout` is for each call.
LinkPtr make_proxy(std::unique_ptr<Worker> worker, bool has_buffers, Milliseconds timeout, AccountPtr account);

}  // namespace tenon::core
