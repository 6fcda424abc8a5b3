// The threads on which runs happen. Node's own few would be starved by long runs, and files would wait.
#pragma once

#include <chrono>
#include <functional>

namespace tenon::node {

// True if a thread was already looking for work, and so starts within about a microsecond.
bool run_in_background(std::function<void()> work);

// Polls, without sleeping.
template <class Condition>
void spin_until(std::chrono::microseconds patience, const Condition& holds) {
  const auto end = std::chrono::steady_clock::now() + patience;
  while (!holds() && std::chrono::steady_clock::now() < end) {
  }
}

}  // namespace tenon::node
