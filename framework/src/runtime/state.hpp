// Outputs that a session carries into its next run. tenon/c/state.h has the contract.
#pragma once

#include "graph/carries.hpp"
#include "runtime/contributors.hpp"
#include "runtime/session.hpp"
#include "runtime/token_inputs.hpp"

namespace tenon::core {

// Any number of threads may use it. They take turns.
class State {
 public:
  // With no carries it finds the usual ones. The session must outlive it.
  State(Session& session, std::vector<Carry> carries, int64_t capacity);

  const Session& session() const { return session_; }
  const std::vector<Carry>& carries() const { return carries_; }
  int64_t length() const { return length_; }

  // For the signature of its runs.
  const CacheNames& concat_caches() const { return concat_caches_; }

  bool may_supply(const Port& input) const;
  bool takes(const Port& output) const { return std::ranges::count(carries_, output.name, &Carry::output) != 0; }

  // As Session::run, where an input that it may supply can be NULL, and an output that it takes is left empty. The
  // state only changes if `finish`, which follows the run, doesn't throw either.
  void run(Session::Variant& variant, InputList inputs, std::span<Tensor> outputs, const AppOptions& given,
           const std::function<void()>& finish);

  void truncate(int64_t length);
  Tensor read(const std::string& name) const;

 private:
  class Step;

  void adopt_concat_caches();
  void require_sound() const;
  Tensor beside(const Tensor& old, Tensor cache) const;
  Tensor copy_of(const Tensor& tensor) const;
  Tensor with_rows(const Tensor& cache, size_t axis, int64_t kept, int64_t rows) const;

  Session& session_;
  std::vector<Carry> carries_;
  CacheNames concat_caches_;  // empty unless they are appended to
  int64_t least_capacity_;
  bool pads_mask_ = false;

  mutable std::mutex mutex_;
  Tensors held_;  // by carry; none while the state is empty
  std::atomic<int64_t> length_{0};
  int64_t hidden_tokens_ = 0;  // by the app's latest mask
  Contributors contributors_;
};

}  // namespace tenon::core
