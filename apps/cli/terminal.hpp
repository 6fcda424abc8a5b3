// Standard error, and text that is safe to show.
#pragma once

#include <condition_variable>
#include <string>
#include <thread>

#include "system.hpp"

namespace tenon::cli {

// Names in a model may hold anything; this keeps them from steering the terminal.
std::string printable(std::string_view text);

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

}  // namespace tenon::cli
