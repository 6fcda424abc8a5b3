#include "platform/fetch.hpp"

#include "base/cancel.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "platform/file_store.hpp"
#include "platform/folders.hpp"

namespace tenon::core {
namespace {

bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(to_lower(text), [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
           punctuation.find(letter) != std::string_view::npos;
  });
}

// A line break would let a value add headers of its own.
void check_request(const WebRequest& request) {
  constexpr std::string_view kTokenMarks = "!#$%&'*+-.^_`|~";
  const auto is_line = [](const std::string& text) { return text.find_first_of("\r\n") == std::string::npos; };
  if (request.url.empty() || !is_line(request.url)) invalid("the URL is empty, or has a line break");
  if (!is_word(request.method, kTokenMarks)) invalid(quote(request.method), " is no method");
  for (const auto& [name, value] : request.headers) {
    if (!is_word(name, kTokenMarks)) invalid(quote(name), " is no header's name");
    if (!is_line(value)) invalid("the header ", quote(name), " has a line break");
  }
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::optional<int64_t> code =
        text[i] == '%' && i + 2 < text.size() ? parse_integer(concat("0x", text.substr(i + 1, 2))) : std::nullopt;
    if (text[i] == '%' && code.value_or(0) <= 0) invalid("the URL has a % that stands for no character");
    plain += code ? static_cast<char>(*code) : text[i];
    if (code) i += 2;
  }
  return plain;
}

void fetch_file(const WebRequest& request, const Receiver& receiver) {
  constexpr size_t kPiece = size_t{1} << 20;
  const std::optional<Path> path = file_of_url(request.url);
  if (!path) unsupported("Tenon itself only reads files; give it a platform that can fetch this");
  if (request.method != "GET" && request.method != "HEAD") return receiver.begin({405, request.url});
  if (!file_status(*path)) return receiver.begin({404, request.url});
  FileStore store;
  const std::string_view bytes = store.add(*path, FileAccess::kCopy);
  receiver.begin({200, request.url, {{"content-length", concat(bytes.size())}}});
  for (size_t at = 0; at < bytes.size() && request.method == "GET"; at += kPiece)
    receiver.write(bytes.substr(at, kPiece));
}

// The header counts the bytes before they are decompressed.
std::optional<int64_t> promised_bytes(const WebRequest& request, const ResponseHead& head) {
  if (request.method == "HEAD" || head.status == 304 || head.headers.contains("content-encoding")) return std::nullopt;
  const std::optional<int64_t> bytes = parse_integer(head.header("content-length"));
  return bytes >= 0 ? bytes : std::nullopt;
}

}  // namespace

void ResponseHead::add_header(std::string_view name, std::string_view value) {
  std::string& all = headers[to_lower(trim(name))];
  all += concat(all.empty() ? "" : ", ", trim(value));
}

std::string ResponseHead::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

#if defined(__GNUC__) && __GNUC__ >= 13
#pragma GCC diagnostic ignored "-Wdangling-pointer"  // it misses that a Progress takes its address back when it ends
#endif
void fetch(const Fetcher& fetcher, const WebRequest& request, const Receiver& receiver) {
  check_request(request);
  Progress progress(Activity::kFetching, 0);
  bool has_begun = false;
  std::optional<int64_t> promised;
  int64_t received = 0;
  const auto begin = [&](const ResponseHead& head) {
    if (std::exchange(has_begun, true)) fail(TENON_FAILED, "the platform's fetch began a second response");
    promised = promised_bytes(request, head);
    progress.set_total(static_cast<uint64_t>(promised.value_or(0)));
    receiver.begin(head);
  };
  const auto write = [&](std::string_view piece) {
    throw_if_cancelled();
    if (piece.empty()) return;
    if (!has_begun) fail(TENON_FAILED, "the platform's fetch gave a body before its status");
    receiver.write(piece);
    progress.reach(static_cast<uint64_t>(received += std::ssize(piece)));
  };
  if (!fetcher || !fetcher(request, {begin, write})) fetch_file(request, {begin, write});
  if (!has_begun) fail(TENON_FAILED, "the platform's fetch gave no response");
  if (promised && received < *promised)
    fail(TENON_IO_ERROR, "the download was cut off after ", received, " of ", *promised, " bytes");
}

std::optional<Path> file_of_url(std::string_view url) {
  // One letter is a drive.
  const std::string scheme = to_lower(url.substr(0, url.find(':')));
  if (scheme.size() == url.size() || scheme.size() < 2 || !is_word(scheme, "+-.")) return path_from_utf8(url);
  if (scheme != "file") return std::nullopt;
  std::string_view rest = url.substr(0, url.find_first_of("?#")).substr(scheme.size() + 1);
  if (to_lower(rest).starts_with("//localhost/")) {
    rest.remove_prefix(rest.find('/', 2));
  } else if (rest.starts_with("//")) {
    if (!rest.starts_with("///")) unsupported("a file: URL can't name another machine");
    rest.remove_prefix(2);
  }
  // On Windows, a drive follows the slash.
  const std::string path = unescaped(rest);
  const bool has_drive = path.size() > 2 && path[2] == ':' && path_from_utf8(path.substr(1)).has_root_name();
  return path_from_utf8(path.substr(has_drive ? 1 : 0));
}

std::string public_url(std::string_view url) {
  const size_t slashes = url.find("://");
  if (slashes == std::string_view::npos) return std::string(url);
  std::string text(url.substr(0, url.find_first_of("?#", slashes)));
  const size_t start = slashes + 3;
  const size_t at = text.rfind('@', text.find('/', start));
  return at != std::string::npos && at >= start ? text.erase(start, at + 1 - start) : text;
}

std::string url_beside(std::string_view url, std::string_view relative_path) {
  const size_t query = std::min(url.find_first_of("?#"), url.size());
  std::string beside(url.substr(0, url.rfind('/', query) + 1));
  for (const char& letter : relative_path) {
    const auto byte = static_cast<uint8_t>(letter);
    beside += is_word({&letter, 1}, "-._~/")
                  ? concat(letter)
                  : concat('%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]);
  }
  return concat(beside, url.substr(query));
}

}  // namespace tenon::core
