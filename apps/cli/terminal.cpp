#include "terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <mutex>

namespace tenon::cli {
namespace {

constexpr std::array kHeldSignals{SIGINT, SIGTERM, SIGHUP};

std::mutex stream_mutex;
bool progress_is_showing = false;

void erase_progress() {
  if (progress_is_showing) std::cerr << "\r\033[K";
  progress_is_showing = false;
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return (letter < ' ' && letter != '\n') || letter == 0x7f; }, '?');
  return text;
}

void print_notice(const std::string& text) {
  const std::lock_guard lock(stream_mutex);
  erase_progress();
  std::cerr << "tenon: " << printable(text) << '\n';
}

Progress::Progress(std::string activity) : activity_(std::move(activity)) {
  if (isatty(STDERR_FILENO) != 0) thread_ = std::thread([this] { show_until_done(); });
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

Uninterrupted::Uninterrupted() {
  // A file-size limit should give an error, and not end the process halfway through a file.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : kHeldSignals) sigaddset(&held, signal);
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

bool Uninterrupted::has_signal() {
  sigset_t waiting;
  sigpending(&waiting);
  return std::ranges::any_of(kHeldSignals, [&](int signal) { return sigismember(&waiting, signal) == 1; });
}

Uninterrupted::~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace tenon::cli
