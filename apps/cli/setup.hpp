// From the options that commands share to the library's objects.
#pragma once

#include "arguments.hpp"
#include "tenon/tenon.hpp"

namespace tenon::cli {

Config make_config(const Arguments& arguments);

// Its warnings go to standard error.
Host make_host(const Arguments& arguments, tenon_scan scan = TENON_SCAN_CACHED);

// For messages: a URL goes without its password and its query, which may hold a token.
std::string model_name(const Arguments& arguments);

// From a file or a URL. No other thread of the command may be running, or Ctrl-C could leave half a download.
Model load_model(const Host& host, const Arguments& arguments);

// An app carries on without a device whose options are wrong. For someone at a terminal that is an error.
void reject_misconfigured(const DeviceList& devices);

Session make_session(const Host& host, const Model& model, const Arguments& arguments);

inline SessionOptions session_options(const Arguments& arguments) { return {arguments.backend, arguments.strict}; }

// With the sizes of --shape and --dim as its own.
Model with_sizes(const Model& model, const Arguments& arguments);

}  // namespace tenon::cli
