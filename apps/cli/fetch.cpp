#include "fetch.hpp"

#include <curl/curl.h>

#include <boost/algorithm/string/predicate.hpp>

#include "system.hpp"

namespace tenon::cli {
namespace {

constexpr long kMostRedirects = 20;
constexpr long kPatientSeconds = 60;

void* find_in_curl(const char* name) {
  void* function = find_curl_function(name);
  if (function == nullptr) throw Error(TENON_FAILED, "fetching a URL needs libcurl, which isn't installed");
  return function;
}

#define TENON_CURL(name) reinterpret_cast<decltype(&curl_##name)>(find_in_curl("curl_" #name))

class Transfer {
 public:
  Transfer(const Request& request, const ResponseSink& sink) : sink_(sink) {
    if (!handle_) throw std::bad_alloc();
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_USERAGENT, "tenon/" TENON_VERSION);
    set(CURLOPT_ERRORBUFFER, message_.data());
    set(CURLOPT_NOSIGNAL, 1L);
    set_limits(request);
    set_authorities();
    set_content(request);
    for (const CURLoption data : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) set(data, this);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(
        CURLOPT_HEADERFUNCTION, +[](char* line, size_t /*one*/, size_t bytes, Transfer* self) {
          return self->attempt([&] { self->add_header({line, bytes}); }) ? bytes : 0;
        });
    set(
        CURLOPT_WRITEFUNCTION, +[](char* data, size_t /*one*/, size_t bytes, Transfer* self) {
          return self->attempt([&] { self->write({data, bytes}); }) ? bytes : 0;
        });
    set(CURLOPT_NOPROGRESS, 0L);
    set(
        CURLOPT_XFERINFOFUNCTION, +[](Transfer* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
          return self->attempt([&] { self->sink_.write({}); }) ? 0 : 1;
        });
  }

  void perform() {
    const CURLcode code = TENON_CURL(easy_perform)(handle_.get());
    if (error_) std::rethrow_exception(error_);
    const std::string why = message_[0] != '\0' ? message_.data() : TENON_CURL(easy_strerror)(code);
    if (code == CURLE_PARTIAL_FILE) throw Error(TENON_IO_ERROR, "the download was cut off: " + why);
    if (code != CURLE_OK) throw Error(code == CURLE_URL_MALFORMAT ? TENON_INVALID : TENON_IO_ERROR, why);
    write({});
  }

 private:
  template <class T>
  void set(CURLoption option, T value) {
    if (const CURLcode code = TENON_CURL(easy_setopt)(handle_.get(), option, value); code != CURLE_OK)
      throw Error(TENON_FAILED, std::string("libcurl refuses an option: ") + TENON_CURL(easy_strerror)(code));
  }

  // A redirect may not lead to a local file, or from HTTPS to HTTP. libcurl keeps passwords from other hosts itself.
  void set_limits(const Request& request) {
    const bool is_secure = request.url[4] != ':';
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, kMostRedirects);
    // The options that take names are newer than the libcurl of many systems.
    CURL_IGNORE_DEPRECATION(
        set(CURLOPT_REDIR_PROTOCOLS, is_secure ? long{CURLPROTO_HTTPS} : long{CURLPROTO_HTTP | CURLPROTO_HTTPS});)
    set(CURLOPT_UNRESTRICTED_AUTH, request.credentials == TENON_CREDENTIALS_INCLUDE ? 1L : 0L);
    if (request.credentials == TENON_CREDENTIALS_OMIT) {
      set(CURLOPT_DISALLOW_USERNAME_IN_URL, 1L);
    } else {
      set(CURLOPT_NETRC, long{CURL_NETRC_OPTIONAL});
      set(CURLOPT_COOKIEFILE, "");
    }
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout_ms));
    set(CURLOPT_CONNECTTIMEOUT, kPatientSeconds);
    set(CURLOPT_LOW_SPEED_TIME, kPatientSeconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  }

  // The curl program reads these variables, and its library doesn't.
  void set_authorities() {
    for (const auto& [name, option] : {std::pair("SSL_CERT_DIR", CURLOPT_CAPATH),
                                       {"SSL_CERT_FILE", CURLOPT_CAINFO},
                                       {"CURL_CA_BUNDLE", CURLOPT_CAINFO}}) {
      // Not every TLS library takes a folder.
      const char* value = std::getenv(name);
      if (value != nullptr && *value != '\0') TENON_CURL(easy_setopt)(handle_.get(), option, value);
    }
  }

  void set_content(const Request& request) {
    for (const auto& [name, value] : request.headers) {
      curl_slist* longer =
          TENON_CURL(slist_append)(sent_.get(), (name + (value.empty() ? ";" : ": ") += value).c_str());
      if (longer == nullptr) throw std::bad_alloc();
      if (!sent_) sent_.reset(longer);
    }
    set(CURLOPT_HTTPHEADER, sent_.get());
    if (request.method == "HEAD") set(CURLOPT_NOBODY, 1L);
    if (request.method == "GET" || request.method == "HEAD") return;
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, request.body.data());
    if (request.method != "POST") set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  }

  template <class Body>
  bool attempt(const Body& body) noexcept {
    try {
      if (!error_) body();
    } catch (...) {
      error_ = std::current_exception();
    }
    return !error_;
  }

  // Each response on the way starts with its status line.
  void add_header(std::string_view line) {
    if (line.starts_with("HTTP/")) return received_.clear();
    if (const size_t colon = line.find(':'); colon != std::string_view::npos)
      received_.emplace_back(line.substr(0, colon), line.substr(colon + 1));
  }

  void write(std::string_view bytes) {
    if (!std::exchange(has_begun_, true)) {
      long status = 0;
      const char* url = nullptr;
      TENON_CURL(easy_getinfo)(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
      TENON_CURL(easy_getinfo)(handle_.get(), CURLINFO_EFFECTIVE_URL, &url);
      sink_.begin(static_cast<int32_t>(status), url != nullptr ? url : "", received_);
    }
    sink_.write(bytes);
  }

  const ResponseSink& sink_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> sent_{nullptr, TENON_CURL(slist_free_all)};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{TENON_CURL(easy_init)(), TENON_CURL(easy_cleanup)};
  std::vector<std::pair<std::string, std::string>> received_;
  bool has_begun_ = false;
  std::exception_ptr error_;
};

}  // namespace

void fetch_with_curl(const Request& request, const ResponseSink& sink) {
  if (!boost::istarts_with(request.url, "http://") && !boost::istarts_with(request.url, "https://"))
    throw Error(TENON_INVALID, "expected a file, or a URL that starts with https://, http:// or file:");
  Transfer(request, sink).perform();
}

}  // namespace tenon::cli
