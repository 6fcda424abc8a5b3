// Standard error, and the signals that a terminal sends.
#pragma once

#include <condition_variable>
#include <csignal>
#include <string>
#include <thread>

namespace tenon::cli {

// Names in a model may hold anything; this keeps them from steering the terminal.
std::string printable(std::string text);

// "tenon: ...", on a line of its own. Any thread may call it.
void print_notice(const std::string& text);

// While it lives, shows what is going on and for how long. Only on a terminal, and only once the work proves slow.
class Progress {
 public:
  explicit Progress(std::string activity);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void set(std::string activity);

 private:
  void show_until_done();

  std::string activity_;
  bool done_ = false;
  std::condition_variable finished_;
  std::thread thread_;
};

// While it lives, Ctrl-C and its like wait, so that files can be finished or removed first.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

  // Whether one is waiting.
  static bool has_signal();

 private:
  sigset_t before_{};
};

}  // namespace tenon::cli
