#include "terminal.hpp"

#include <boost/locale/utf.hpp>
#include <iostream>
#include <mutex>

namespace tenon::cli {
namespace {

std::mutex stream_mutex;
bool progress_is_showing = false;

void erase_progress() {
  if (progress_is_showing) std::cerr << "\r\033[K";
  progress_is_showing = false;
}

// Controls, and the marks that turn the direction of text.
bool steers(uint32_t letter) {
  return (letter < ' ' && letter != '\n') || (letter >= 0x7f && letter <= 0x9f) ||
         (letter >= 0x202a && letter <= 0x202e) || (letter >= 0x2066 && letter <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string shown;
  while (!text.empty()) {
    auto end = text.begin();  // NOLINT(*-qualified-auto)
    const utf::code_point letter = utf::utf_traits<char>::decode(end, text.end());
    const bool is_valid = letter != utf::illegal && letter != utf::incomplete;
    const size_t length = is_valid ? static_cast<size_t>(end - text.begin()) : 1;
    shown += is_valid && !steers(letter) ? text.substr(0, length) : "?";
    text.remove_prefix(length);
  }
  return shown;
}

void print_notice(const std::string& text) {
  const std::lock_guard lock(stream_mutex);
  erase_progress();
  std::cerr << "tenon: " << printable(text) << '\n';
}

Progress::Progress(std::string activity) : activity_(std::move(activity)) {
  if (errors_go_to_terminal()) thread_ = std::thread([this] { show_until_done(); });
}

Progress::~Progress() {
  {
    const std::lock_guard lock(stream_mutex);
    done_ = true;
    erase_progress();
  }
  finished_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Progress::set(std::string activity) {
  const std::lock_guard lock(stream_mutex);
  activity_ = std::move(activity);
}

void Progress::show_until_done() {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  std::unique_lock lock(stream_mutex);
  while (!finished_.wait_for(lock, milliseconds(250), [this] { return done_; })) {
    erase_progress();
    std::cerr << activity_ << " (" << duration_cast<seconds>(steady_clock::now() - start).count() << " s)";
    progress_is_showing = true;
  }
}

}  // namespace tenon::cli
