#include "api/handles.hpp"
#include "base/text.hpp"
#include "platform/encodings.hpp"

using namespace tenon;
using namespace tenon::core;

struct tenon_platform : Counted {
  tenon_platform_functions functions{};
  std::shared_ptr<Loan> loan = std::make_shared<Loan>();
};

namespace {

template <class Pairs>
std::vector<tenon_pair> header_pairs(const Pairs& headers) {
  std::vector<tenon_pair> pairs;
  pairs.reserve(headers.size());
  for (const auto& [name, value] : headers) pairs.push_back({name.c_str(), value.c_str()});
  return pairs;
}

struct ResponseHandle : tenon_response, Counted {
  ResponseHandle() : tenon_response{} {}

  ResponseHead head;
  LargeString bytes;
  std::vector<tenon_pair> pairs;
};

// Nothing may be thrown through the app's fetch, so a failure waits here.
struct SinkState {
  const WebRequest& request;
  const Receiver& receiver;
  std::exception_ptr error{};
  tenon_status status = TENON_OK;
  bool has_begun = false;

  template <class Body>
  static tenon_status pass_on(void* context, const Body& body) noexcept {
    auto& self = *static_cast<SinkState*>(context);
    if (self.status == TENON_OK)
      self.status = sdk::catch_all([&] { body(self); },
                                   [&](tenon_status, const char*) { self.error = std::current_exception(); });
    return self.status;
  }
};

tenon_status TENON_CALL begin_response(void* context, int32_t status, const char* final_url, const tenon_pair* headers,
                                       size_t count) {
  return SinkState::pass_on(context, [&](SinkState& state) {
    ResponseHead head{status, final_url != nullptr ? final_url : state.request.url};
    for (const tenon_pair& header : required_list(headers, count, "the list of headers"))
      head.add_header(required_text(header.name, "a header's name"), text_or_empty(header.value));
    state.has_begun = true;
    state.receiver.begin(head);
  });
}

tenon_status TENON_CALL write_response(void* context, const void* data, size_t bytes) {
  return SinkState::pass_on(context,
                            [&](SinkState& state) { state.receiver.write(required_bytes(data, bytes, "data")); });
}

// Nothing if the app leaves it to Tenon.
template <class Function>
std::optional<std::string> recoded_by_app(const tenon_platform* platform, Function tenon_platform_functions::*part,
                                          const std::string& encoding, std::string_view bytes) {
  if (platform == nullptr || platform->functions.*part == nullptr) return std::nullopt;
  tenon_text* made = nullptr;
  tenon_error* error = nullptr;
  const tenon_status status = (platform->functions.*part)(platform->functions.context, encoding.c_str(), bytes.data(),
                                                          bytes.size(), &made, &error);
  const std::unique_ptr<tenon_text, decltype(&tenon_text_release)> text(made, tenon_text_release);
  check_callback(status == TENON_UNSUPPORTED ? TENON_OK : status, error, "the platform's encoding");
  if (status == TENON_UNSUPPORTED) return std::nullopt;
  return required(made, "the platform's result").text;
}

}  // namespace

std::function<int64_t()> core::clock_of(const tenon_platform* platform) {
  if (platform == nullptr || platform->functions.now == nullptr) return monotonic_nanoseconds;
  return [own = platform->functions, loan = platform->loan] { return own.now(own.context); };
}

Fetcher core::fetcher_of(const tenon_platform* platform) {
  if (platform == nullptr || platform->functions.fetch == nullptr) return {};
  return [own = platform->functions, loan = platform->loan](const WebRequest& request, const Receiver& receiver) {
    const std::vector<tenon_pair> headers = header_pairs(request.headers);
    const tenon_request abi{sizeof(tenon_request),  request.credentials, request.url.c_str(),
                            request.method.c_str(), headers.data(),      headers.size(),
                            request.body.data(),    request.body.size(), request.timeout_ms};
    SinkState state{request, receiver};
    const tenon_response_sink sink{sizeof(tenon_response_sink), &state, begin_response, write_response};
    tenon_error* error = nullptr;
    const tenon_status status = own.fetch(own.context, &abi, &sink, &error);
    const bool has_declined = status == TENON_UNSUPPORTED && !state.has_begun;
    // We know the cause better than the app does.
    check_callback(state.error || has_declined ? TENON_OK : status, error, "the platform's fetch");
    if (state.error) std::rethrow_exception(state.error);
    return !has_declined;
  };
}

WebRequest core::request_of(const tenon_request* request) {
  const tenon_request given = read_options(&required(request, "the request"));
  if (given.credentials < TENON_CREDENTIALS_SAME_ORIGIN || given.credentials > TENON_CREDENTIALS_INCLUDE)
    invalid("the credentials are ", given.credentials, ", which is no tenon_credentials");
  WebRequest own{required_name(given.url, "the URL"),
                 given.method != nullptr ? given.method : "GET",
                 {},
                 required_bytes(given.body, given.body_bytes, "the body"),
                 given.credentials,
                 std::max<int64_t>(given.timeout_ms, 0)};
  for (const tenon_pair& header : required_list(given.headers, given.header_count, "the list of headers"))
    own.headers.emplace_back(required_text(header.name, "a header's name"),
                             required_text(header.value, "a header's value"));
  return own;
}

tenon_status TENON_CALL tenon_platform_create(const tenon_platform_functions* functions, tenon_platform** out_platform,
                                              tenon_error** error) {
  return api_create(out_platform, error, [&] {
    auto platform = std::make_unique<tenon_platform>();
    platform->functions = read_options(functions);
    platform->loan->arm(platform->functions.release, platform->functions.context);
    return platform;
  });
}

int64_t TENON_CALL tenon_platform_now(const tenon_platform* platform) {
  const bool is_replaced = platform != nullptr && platform->functions.now != nullptr;
  return is_replaced ? platform->functions.now(platform->functions.context) : monotonic_nanoseconds();
}

tenon_status TENON_CALL tenon_platform_encode(const tenon_platform* platform, const char* encoding, const char* text,
                                              size_t bytes, tenon_text** out_bytes, tenon_error** error) {
  return api_create(out_bytes, error, [&] {
    const std::string name = to_lower(trim(required_name(encoding, "the encoding")));
    const std::string_view given = required_bytes(text, bytes, "the text");
    require_utf8(given);
    std::optional<std::string> made = recoded_by_app(platform, &tenon_platform_functions::encode, name, given);
    return std::make_unique<tenon_text>(made ? std::move(*made) : encode_text(name, given));
  });
}

tenon_status TENON_CALL tenon_platform_decode(const tenon_platform* platform, const char* encoding, const void* data,
                                              size_t bytes, tenon_text** out_text, tenon_error** error) {
  return api_create(out_text, error, [&] {
    const std::string name = to_lower(trim(required_name(encoding, "the encoding")));
    const std::string_view given = required_bytes(data, bytes, "data");
    std::optional<std::string> made = recoded_by_app(platform, &tenon_platform_functions::decode, name, given);
    if (made) with_context([] { return "the platform's result"; }, [&] { require_utf8(*made); });
    return std::make_unique<tenon_text>(made ? std::move(*made) : decode_text(name, given));
  });
}

tenon_status TENON_CALL tenon_platform_fetch(const tenon_platform* platform, const tenon_request* request,
                                             tenon_response** out_response, tenon_error** error) {
  return api_create(out_response, error, [&] {
    const WebRequest given = request_of(request);
    auto made = std::make_unique<ResponseHandle>();
    const Receiver receiver{[&](const ResponseHead& head) { made->head = head; },
                            [&](std::string_view piece) { made->bytes += piece; }};
    with_context([&] { return public_url(given.url); }, [&] { fetch(fetcher_of(platform), given, receiver); });
    made->pairs = header_pairs(made->head.headers);
    static_cast<tenon_response&>(*made) = {sizeof(tenon_response), made->head.status,  made->head.final_url.c_str(),
                                           made->pairs.data(),     made->pairs.size(), made->bytes.data(),
                                           made->bytes.size()};
    return made;
  });
}

void TENON_CALL tenon_response_retain(tenon_response* response) {
  if (response != nullptr) ++static_cast<ResponseHandle*>(response)->references;
}

void TENON_CALL tenon_response_release(tenon_response* response) {
  auto* handle = static_cast<ResponseHandle*>(response);
  if (handle != nullptr && --handle->references == 0) delete handle;
}

TENON_DEFINE_COUNTING(tenon_platform)
