// Gives a recording its memory, its barriers and its submissions, and then runs it any number of times.
#pragma once

#include "recorder.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::gpu {

class Player {
 public:
  explicit Player(Gpu& gpu) : gpu_(gpu) {}

  // Fills in the address of each of the recorder's storages. Memory is kept, and only grows.
  void load(Recorder& recorder);

  // These take the start of all inputs or outputs; add a storage's offset.
  void upload(const std::function<void(std::byte*)>& fill);
  void download(const std::function<void(const std::byte*)>& take);
  static uint64_t offset_of(const Recorder& recorder, const Tensor& tensor) {
    return recorder.storages_[tensor.storage].region.offset;
  }

  // A profile goes by the device's timestamps. On one that has none, each submission holds the work of one node.
  void set_profiled(const Recorder& recorder, bool is_profiled);

  // A run is each submission in turn.
  size_t submission_count() const { return script_.submissions.size(); }
  void run(size_t submission, std::span<const Copy> before = {}, std::span<const Copy> after = {}) {
    commands_->run(submission, before, after);
  }

  // The same, and it tells `control` of its progress and its nodes' times.
  void run(size_t submission, std::span<const Copy> before, std::span<const Copy> after, sdk::RunControl control);

 private:
  struct Pool {
    Allocation memory;
    uint64_t capacity = 0;
  };

  Memory* reserve(Pool& pool, uint64_t bytes, Use use);
  Region place_in_row(Recorder& recorder, Storage::Kind kind, Pool& pool, Use use);
  void find_lifetimes(const Recorder& recorder);
  void place_arena(Recorder& recorder);
  void write_tables(Recorder& recorder);
  void list_dispatches(const Recorder& recorder);
  uint64_t parameter_stride() const;

  Gpu& gpu_;
  std::vector<Pool> arenas_;
  Pool tables_;
  Pool uploads_;
  Pool downloads_;
  Pool exchanges_;

  struct Temporary {
    sdk::Block block;
    size_t storage = 0;
  };
  std::vector<Temporary> temporaries_;
  std::vector<sdk::Block> blocks_;
  sdk::MemoryPlanner planner_;
  std::vector<Dispatch> dispatches_;
  Script script_;
  std::vector<size_t> nodes_;  // the last of each submission
  std::vector<size_t> dispatch_nodes_;
  bool is_profiled_ = false;
  std::unique_ptr<Commands> commands_;
};

}  // namespace tenon::gpu
