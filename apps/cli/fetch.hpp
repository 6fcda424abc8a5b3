// HTTP and HTTPS, for the library.
#pragma once

#include "tenon/tenon.hpp"

namespace tenon::cli {

// As PlatformParts::fetch. libcurl is loaded now, so that no other command waits for it or needs it installed.
void fetch_with_curl(const Request& request, const ResponseSink& sink);

}  // namespace tenon::cli
