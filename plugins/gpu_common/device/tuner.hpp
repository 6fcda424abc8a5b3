// Chooses among ways to do a piece of work by timing them on the device, within a small budget, and remembers.
#pragma once

#include <condition_variable>

#include "device/gpu.hpp"

namespace tenon::gpu {

// Its first candidate is a guess, which serves until a quicker one has been found.
struct TuningProblem {
  uint64_t key = 0;  // of its class of work
  double flops = 0;
  size_t candidate_count = 0;

  // A candidate's time over that of the guess. It is infinite for one that can't run, or whose answer differs.
  std::function<double(size_t candidate)> measure;
};

class Tuner {
 public:
  explicit Tuner(Gpu& gpu) : state_(std::make_shared<State>(gpu)) {}
  Tuner(const Tuner&) = delete;
  Tuner& operator=(const Tuner&) = delete;
  ~Tuner();

  struct Choice {
    size_t candidate = 0;
    size_t tried = 1;  // of the candidates
  };
  Choice choice(uint64_t key) const;

  // Changes whenever a choice does.
  uint64_t generation() const { return state_->generation; }

  // Whether the host lends a thread for it.
  bool works_in_background() const;

  // With no such thread, it returns when they are tuned or its time is up.
  void tune(std::span<const TuningProblem> problems);

 private:
  struct Record {
    uint64_t key = 0;
    uint32_t candidate = 0;
    uint32_t tried = 1;
    double ratio = 1;
  };

  // The background's thread shares it.
  struct State {
    explicit State(Gpu& own) : gpu(own) {}

    // These need `mutex`.
    Record& record_of(uint64_t key);
    void save();

    // Tries one candidate. Returns false if there is no more to do.
    bool step();
    void work_in_background();

    Gpu& gpu;
    std::atomic<uint64_t> generation{0};
    std::mutex step_mutex;
    std::mutex mutex;
    std::condition_variable closing;
    bool is_closed = false;
    bool is_loaded = false;
    bool has_thread = false;
    double seconds_spent = 0;
    std::map<uint64_t, Record> records;
    std::map<uint64_t, TuningProblem> queue;
  };

  std::shared_ptr<State> state_;
};

}  // namespace tenon::gpu
