// What the command asks of the operating system.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::cli {

// Makes the standard streams take UTF-8, and gives the arguments in it, without the program's name.
std::vector<std::string> start_program(int count, char** words);

using toolkit::path_of;
using toolkit::text_of;

// Whether standard error is a terminal that can erase a line.
bool errors_go_to_terminal();

// NULL if libcurl isn't installed.
void* find_curl_function(const char* name);

// While it lives, Ctrl-C and its like wait, so that files can be finished or removed first.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { resume_(); }

  // Whether one is waiting.
  static bool has_signal();

 private:
  std::function<void()> resume_;
};

}  // namespace tenon::cli
