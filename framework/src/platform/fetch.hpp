// Requests and responses. Tenon itself only reads files; anything more is the app's.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "platform/files.hpp"

namespace tenon::core {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct WebRequest {
  std::string url;
  std::string method = "GET";
  Headers headers;
  std::string_view body;
  int32_t credentials = 0;
  int64_t timeout_ms = 0;
};

struct ResponseHead {
  int32_t status = 0;
  std::string final_url;
  std::map<std::string, std::string> headers;  // by their names in lower case

  void add_header(std::string_view name, std::string_view value);
  std::string header(const std::string& name) const;
};

// Either function may throw, which ends the fetch.
struct Receiver {
  std::function<void(const ResponseHead&)> begin;
  std::function<void(std::string_view)> write;
};

// Returns false, having done nothing, for a request that it leaves to Tenon.
using Fetcher = std::function<bool(const WebRequest&, const Receiver&)>;

// Checks the request and the body's length, reports progress, and obeys cancellation. `fetcher` may be empty.
void fetch(const Fetcher& fetcher, const WebRequest& request, const Receiver& receiver);

// For a `file:` URL, or for text that is no URL at all.
std::optional<Path> file_of_url(std::string_view url);

// For messages: without its password and its query, which may hold a token.
std::string public_url(std::string_view url);

// The URL of a file in the same folder, or below it.
std::string url_beside(std::string_view url, std::string_view relative_path);

}  // namespace tenon::core
