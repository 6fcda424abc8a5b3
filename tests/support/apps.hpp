// What tests of the public API need.
#pragma once

#include <chrono>
#include <set>
#include <thread>

#include "support/checks.hpp"
#include "tenon/tenon.hpp"

namespace tenon::test {

// With no GPU plugin and no least size of work. Sessions wait for the self-tests, and then believe devices by rank.
inline Config cpu_config(const std::string& yaml = "") {
  Config config;
  config.add_text(
      "{backends: {vulkan: {enabled: no}, opencl: {enabled: no}}, min_offload_flops: 0, startup_wait_ms: 60000}");
  return config.add_text("{verify: none, policy: priority}").add_text(yaml);
}

inline Tensor floats(const std::vector<float>& values) { return Tensor::list(values); }
inline Tensor integers(const std::vector<int64_t>& values) { return Tensor::list(values); }

// A copy, which leaves a tensor that is on a device there.
template <class T = float>
std::vector<T> values_of(const Tensor& tensor) {
  const Tensor copy(tensor.dtype(), {tensor.dims().begin(), tensor.dims().end()});
  tensor.copy_to(copy);
  return {copy.elements<T>().begin(), copy.elements<T>().end()};
}

// y = op(x), for any number of floats.
inline Model unary_model(const std::string& op) {
  const Scope graph = Scope::graph();
  return graph.build({{"y", graph(op, {graph.input("x", TENON_F32, {TENON_UNKNOWN})})}});
}

// y = x times a square matrix of ones.
inline Model product_model(int64_t side) {
  const Scope graph = Scope::graph();
  const Tensor weights({side, side}, std::vector<float>(static_cast<size_t>(side * side), 1));
  return graph.build({{"y", graph("MatMul", {graph.input("x", TENON_F32, {TENON_UNKNOWN, side}), weights})}});
}

template <class Body>
tenon_status status_of(const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.status();
  }
  return TENON_OK;
}

// The backends of the session's nodes, without repeats.
inline std::string backends_of(const Session& session) {
  std::set<std::string> names;
  for (const tenon_node_report& node : session.nodes()) names.insert(node.backend);
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : " ") + name;
  return text;
}

inline bool soon(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

}  // namespace tenon::test
