#include "formats/transfer.hpp"

#include "base/cancel.hpp"
#include "base/text.hpp"

namespace tenon::core {
namespace {

constexpr int kMostRetries = 3;  // in a row that bring nothing new
constexpr Milliseconds kFirstWait{200};
constexpr Milliseconds kLongestWait{30'000};
constexpr size_t kSniffedBytes = 256;

bool may_pass(int32_t status) {
  return status == 408 || status == 429 || (status >= 500 && status <= 504 && status != 501);
}

// A captive portal answers every request with its page.
bool is_web_page(std::string_view start, const std::string& content_type) {
  const std::string text = to_lower(trim(start.substr(start.starts_with("\xEF\xBB\xBF") ? 3 : 0)));
  return text.starts_with("<!doctype") || text.starts_with("<html") ||
         (to_lower(content_type).starts_with("text/html") && text.starts_with('<') && is_utf8(text.substr(0, 32)));
}

void sleep_unless_cancelled(Milliseconds time) {
  for (const auto end = Clock::now() + time; Clock::now() < end; std::this_thread::sleep_for(kCancelCheck))
    throw_if_cancelled();
}

// Ends a fetch whose answer is the copy that the caller has.
struct Current {};

class Attempts {
 public:
  Attempts(const Fetcher& fetcher, const Transfer& wanted) : fetcher_(fetcher), wanted_(wanted) {}

  std::optional<Validators> run() {
    uint64_t furthest = 0;
    for (int retries = 0;; ++retries) {
      try {
        attempt();
        break;
      } catch (const Current&) {
        return std::nullopt;
      } catch (const Error& error) {
        if (is_ours_ || error.status() != TENON_IO_ERROR) throw;
        const bool has_advanced = received_ > furthest;
        if (has_advanced) retries = 0;
        furthest = std::max(furthest, received_);
        const Milliseconds wait = std::max(kFirstWait * (1 << retries), asked_wait_);
        const bool is_worth_it = may_pass_ && wanted_.request.method == "GET" && (wanted_.is_needed || has_advanced);
        if (!is_worth_it || retries == kMostRetries || wait > std::min(kLongestWait, time_left()))
          throw Unavailable(TENON_IO_ERROR, error.what());
        sleep_unless_cancelled(wait);
      }
    }
    if (is_web_page(start_, content_type_))
      throw Unavailable(
          TENON_INVALID,
          "this is a web page, not an ONNX model or its data; sign in to the network, or use the raw file's URL");
    return version_;
  }

 private:
  Milliseconds time_left() const {
    if (wanted_.request.timeout_ms <= 0) return Milliseconds::max();
    return Milliseconds(wanted_.request.timeout_ms) - std::chrono::duration_cast<Milliseconds>(Clock::now() - began_);
  }

  // A weak tag doesn't promise the same bytes.
  std::string resumption_tag() const {
    return !version_.etag.empty() && !version_.etag.starts_with("W/") ? version_.etag : version_.last_modified;
  }

  void attempt() {
    WebRequest request = wanted_.request;
    if (request.timeout_ms > 0) request.timeout_ms = std::max<int64_t>(time_left().count(), 1);
    is_resuming_ = can_resume_ && received_ != 0 && !resumption_tag().empty();
    const auto add = [&](const char* name, const std::string& value) {
      if (!value.empty()) request.headers.emplace_back(name, value);
    };
    add("Range", is_resuming_ ? concat("bytes=", received_, '-') : "");
    add("If-Range", is_resuming_ ? resumption_tag() : "");
    add("If-None-Match", is_resuming_ ? "" : wanted_.known.etag);
    add("If-Modified-Since", is_resuming_ ? "" : wanted_.known.last_modified);
    may_pass_ = true;
    asked_wait_ = {};
    fetch(fetcher_, request,
          {[this](const ResponseHead& head) { begin(head); }, [this](std::string_view piece) { write(piece); }});
    if (total_ && received_ < *total_)
      fail(TENON_IO_ERROR, "the download was cut off after ", received_, " of ", *total_, " bytes");
  }

  void begin(const ResponseHead& head) {
    const Validators sent{head.header("etag"), head.header("last-modified")};
    const bool is_unmodified =
        head.status == 304 && !is_resuming_ && !(wanted_.known.etag + wanted_.known.last_modified).empty();
    // Some servers send the whole file whatever they are asked.
    if (is_unmodified || (head.status == 200 && !sent.etag.empty() && sent.etag == wanted_.known.etag)) throw Current();
    if (is_resuming_ && (head.status == 206 || head.status == 416)) return resume(head, sent);
    if (head.status != 200 && head.status != 203) {
      may_pass_ = may_pass(head.status);
      asked_wait_ =
          std::chrono::seconds(std::clamp<int64_t>(parse_integer(head.header("retry-after")).value_or(0), 0, 3600));
      fail(head.status == 404 || head.status == 410 ? TENON_NOT_FOUND : TENON_IO_ERROR,
           "the server answered with status ", head.status);
    }
    // Lengths and ranges count the bytes before they are decompressed.
    can_resume_ = !head.headers.contains("content-encoding");
    set_total(can_resume_ ? head.header("content-length") : "");
    version_ = sent;
    content_type_ = head.header("content-type");
    received_ = 0;
    start_.clear();
    call_ours(wanted_.start);
  }

  // Some servers pay no heed to If-Range.
  void resume(const ResponseHead& head, const Validators& sent) {
    const auto differs = [](const std::string& now, const std::string& before) {
      return !now.empty() && now != before;
    };
    const std::string range = head.header("content-range");
    can_resume_ = head.status == 206 && range.starts_with(concat("bytes ", received_, '-')) &&
                  !differs(sent.etag, version_.etag) && !differs(sent.last_modified, version_.last_modified);
    if (!can_resume_) fail(TENON_IO_ERROR, "the download was cut off, and the server can't go on with it");
    if (!total_) set_total(range.substr(range.find('/') + 1));
  }

  void set_total(const std::string& text) {
    const int64_t bytes = parse_integer(text).value_or(-1);
    total_ = bytes >= 0 ? std::optional(static_cast<uint64_t>(bytes)) : std::nullopt;
    require_room(total_.value_or(0));
  }

  void require_room(uint64_t bytes) const {
    if (bytes > wanted_.most_bytes)
      unsupported("the download is over the ", wanted_.most_bytes, " bytes that are left for it (max_download_mb)");
  }

  void write(std::string_view piece) {
    require_room(received_ + piece.size());
    start_ += piece.substr(0, kSniffedBytes - start_.size());
    call_ours([&] { wanted_.write(piece); });
    received_ += piece.size();
  }

  // A full disk is not the server's failure.
  void call_ours(const std::function<void()>& body) {
    is_ours_ = true;
    body();
    is_ours_ = false;
  }

  const Fetcher& fetcher_;
  const Transfer& wanted_;
  Clock::time_point began_ = Clock::now();

  // Of the file so far.
  Validators version_;
  std::string content_type_;
  std::string start_;
  std::optional<uint64_t> total_;
  uint64_t received_ = 0;
  bool can_resume_ = false;

  // Of this attempt.
  bool is_resuming_ = false;
  bool is_ours_ = false;
  bool may_pass_ = true;
  Milliseconds asked_wait_{};
};

}  // namespace

std::optional<Validators> transfer(const Fetcher& fetcher, const Transfer& wanted) {
  return Attempts(fetcher, wanted).run();
}

}  // namespace tenon::core
