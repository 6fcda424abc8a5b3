// The clock, text encodings and fetching. See tenon/c/platform.h.
#pragma once

#include "tenon/cpp/base.hpp"

namespace tenon {

struct Request {
  std::string url{};
  std::string method = "GET";
  std::vector<std::pair<std::string, std::string>> headers{};
  std::string body{};
  tenon_credentials credentials = TENON_CREDENTIALS_SAME_ORIGIN;
  int64_t timeout_ms = 0;
};

struct Response {
  int32_t status = 0;
  std::string final_url;
  std::map<std::string, std::string> headers;
  std::string body;
};

namespace detail {

inline std::vector<tenon_pair> pairs_of(const std::vector<std::pair<std::string, std::string>>& texts) {
  std::vector<tenon_pair> pairs;
  pairs.reserve(texts.size());
  for (const auto& [name, value] : texts) pairs.push_back({name.c_str(), value.c_str()});
  return pairs;
}

inline tenon_request abi_of(const Request& request, const std::vector<tenon_pair>& headers) {
  return {sizeof(tenon_request), request.credentials, request.url.c_str(), request.method.c_str(), headers.data(),
          headers.size(),        request.body.data(), request.body.size(), request.timeout_ms};
}

}  // namespace detail

// Let what these throw leave the fetch.
class ResponseSink {
 public:
  explicit ResponseSink(const tenon_response_sink& sink) : sink_(sink) {}

  void begin(int32_t status, const std::string& final_url,
             const std::vector<std::pair<std::string, std::string>>& headers = {}) const {
    const std::vector<tenon_pair> pairs = detail::pairs_of(headers);
    check(sink_.begin(sink_.context, status, final_url.c_str(), pairs.data(), pairs.size()));
  }

  void write(std::string_view bytes) const { check(sink_.write(sink_.context, bytes.data(), bytes.size())); }

 private:
  static void check(tenon_status status) {
    if (status != TENON_OK) throw Error(status, "Tenon has ended the fetch");
  }

  const tenon_response_sink& sink_;
};

// Tenon's own part serves where one is empty, or throws an Error with TENON_UNSUPPORTED.
struct PlatformParts {
  using Recode = std::function<std::string(const std::string& encoding, std::string_view given)>;

  std::function<int64_t()> now{};  // it must not throw
  Recode encode{};
  Recode decode{};
  std::function<void(const Request&, const ResponseSink&)> fetch{};
};

class Platform : public detail::Handle<tenon_platform, tenon_platform_retain, tenon_platform_release> {
 public:
  // Tenon's own.
  Platform() = default;

  explicit Platform(PlatformParts parts) {
    detail::hand_over(std::move(parts), [&](PlatformParts* own, tenon_release release) {
      const auto now = [](void* context) { return static_cast<PlatformParts*>(context)->now(); };
      const tenon_platform_functions functions{sizeof(tenon_platform_functions),
                                               own,
                                               release,
                                               own->now ? +now : nullptr,
                                               own->encode ? recode<&PlatformParts::encode, char> : nullptr,
                                               own->decode ? recode<&PlatformParts::decode, void> : nullptr,
                                               own->fetch ? fetch_for_tenon : nullptr};
      detail::call(tenon_platform_create, &functions, receive());
    });
  }

  int64_t now() const { return tenon_platform_now(get()); }

  std::string encode(const std::string& encoding, std::string_view text) const {
    return detail::text_of(tenon_platform_encode, get(), encoding.c_str(), text.data(), text.size());
  }
  std::string decode(const std::string& encoding, std::string_view bytes) const {
    return detail::text_of(tenon_platform_decode, get(), encoding.c_str(), bytes.data(), bytes.size());
  }

  Response fetch(const Request& request) const {
    const std::vector<tenon_pair> headers = detail::pairs_of(request.headers);
    const tenon_request abi = detail::abi_of(request, headers);
    detail::Handle<tenon_response, tenon_response_retain, tenon_response_release> handle;
    detail::call(tenon_platform_fetch, get(), &abi, handle.receive());
    const tenon_response& got = *handle.get();
    Response response{got.status, got.final_url, {}, {static_cast<const char*>(got.body), got.body_bytes}};
    for (const tenon_pair& header : std::span(got.headers, got.header_count))
      response.headers[header.name] = header.value;
    return response;
  }

 private:
  template <auto Part, class Byte>
  static tenon_status TENON_CALL recode(void* context, const char* encoding, const Byte* data, size_t bytes,
                                        tenon_text** out, tenon_error** error) {
    return detail::guard(error, [&] {
      const std::string made =
          (static_cast<PlatformParts*>(context)->*Part)(encoding, {static_cast<const char*>(data), bytes});
      detail::call(tenon_text_create, made.data(), made.size(), out);
    });
  }

  static tenon_status TENON_CALL fetch_for_tenon(void* context, const tenon_request* abi,
                                                 const tenon_response_sink* sink, tenon_error** error) {
    return detail::guard(error, [&] {
      const std::string_view body(static_cast<const char*>(abi->body), abi->body_bytes);
      Request request{abi->url, abi->method, {}, std::string(body), abi->credentials, abi->timeout_ms};
      for (const tenon_pair& header : std::span(abi->headers, abi->header_count))
        request.headers.emplace_back(header.name, header.value);
      static_cast<PlatformParts*>(context)->fetch(request, ResponseSink(*sink));
    });
  }
};

}  // namespace tenon
