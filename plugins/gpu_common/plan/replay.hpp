// Gives a recording its memory, and then runs it any number of times, with its operands wherever they are.
#pragma once

#include <list>

#include "plan/arena.hpp"
#include "plan/command_list.hpp"

namespace tenon::gpu {

// Where a port's bytes are in one run: in a region that the device can reach, or else in the host's own memory.
struct Location {
  void* host = nullptr;
  Region region;
  bool is_bindable = false;  // kernels can use the region itself, and no copy is made
};

// What kernels have reported, as codes.h describes.
using Status = std::array<uint32_t, 4>;

class Replay {
 public:
  explicit Replay(Gpu& gpu, Budget budget = Budget::kCounted);

  // Places the temporaries, uploads the tables and compiles the kernels. `recorder` must outlive the runs.
  void load(Recorder& recorder);

  // There is a location for each port. `control` may be NULL.
  Status run(std::span<const Location> locations, const sdk::RunControl* control = nullptr);

 private:
  // What a command list depends on, of one location.
  struct Key {
    uint64_t memory = 0;
    uint64_t offset = 0;
    bool is_bindable = false;
    bool operator==(const Key&) const = default;
  };

  struct Entry {
    explicit Entry(Gpu& gpu) : command_list(gpu) {}

    CommandList command_list;
    bool is_recorded = false;
    bool is_profiled = false;
    std::vector<Key> keys;
    std::vector<std::pair<size_t, HostCopy*>> host_copies;  // by port
  };

  Entry& entry_for(bool is_profiled);
  void place_ports(Entry& entry);
  void record(Entry& entry);
  void forget_command_lists();
  void adjust_work_limits(Entry& entry, double seconds);

  Gpu& gpu_;
  Recording* recording_ = nullptr;
  Arena arena_;
  GrowingBuffer tables_;
  GrowingBuffer ports_;
  GrowingBuffer uploads_;
  GrowingBuffer downloads_;
  Memory* table_memory_ = nullptr;
  std::array<uint64_t, 3> port_memories_{};  // the ids that the command lists were recorded with

  // An app may take turns with a few sets of operands. The latest is first.
  std::list<Entry> entries_;
  std::vector<Location> locations_;
  std::vector<Key> keys_;

  size_t status_storage_ = kNoStorage;
  size_t zeros_storage_ = kNoStorage;
  Status status_{};

  WorkLimits work_limits_;
  double flops_ = 0;
  double least_seconds_ = 0;
};

// Compiles a recording's kernels, and does nothing else.
void compile_kernels(Recorder& recorder);

}  // namespace tenon::gpu
