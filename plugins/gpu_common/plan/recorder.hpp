// Collects the launches for one set of shapes. Tensors get their addresses afterwards, once all lifetimes are known.
#pragma once

#include "device/tuner.hpp"
#include "device/weights.hpp"
#include "plan/launch.hpp"

namespace tenon::gpu {

// Elements that were uploaded when the program was prepared.
struct Constant {
  WeightPtr weight;
  ElementType type;
  Dims dims;

  explicit operator bool() const { return weight != nullptr; }
};

struct Storage {
  enum class Kind { kTemporary, kWeight, kTable, kInput, kOutput };

  Kind kind = Kind::kTemporary;
  Region region;  // a table's offset is among the recording's tables, until it is placed
};

// Bytes of an input's or an output's storage, which each run gives or takes.
struct Port {
  size_t storage = 0;
  uint64_t offset = 0;
  uint64_t bytes = 0;
};

struct RecordedLaunch {
  struct Use {
    size_t storage = kNoStorage;
    bool is_written = false;
  };

  Kernel kernel;
  sdk::SmallVector<Use, kMostBindings> uses;  // for each of its own bindings
  uint64_t parameter_offset = 0;              // among the tables
  uint64_t parameter_bytes = 0;
  int64_t groups = 0;
  double flops = 0;
  size_t node = 0;
  bool may_report = false;
  bool is_skipped_in_place = false;
};

struct Recording {
  std::vector<Storage> storages;
  std::vector<RecordedLaunch> launches;
  std::vector<std::byte> tables;  // parameters, and elements that hold until the next bind
  std::vector<Port> ports;
};

class Recorder {
 public:
  // With no tuner, every choice is a guess.
  explicit Recorder(Gpu& gpu, const Tuner* tuner = nullptr) : gpu_(gpu), tuner_(tuner) {}

  Gpu& gpu() const { return gpu_; }
  const Limits& limits() const { return gpu_.limits(); }
  Recording& recording() { return recording_; }

  // Forgets everything, and keeps its memory.
  void clear();

  // Dense in row-major order, or with its axes in `order`.
  Tensor allocate(ElementType type, DimsView dims, DimsView order = {});
  Tensor constant(const Constant& constant);

  // Copies the elements.
  Tensor table(tenon_dtype dtype, DimsView dims, const void* elements);

  // Each of these adds the next port. An output must be fit for it.
  Tensor add_input(tenon_dtype dtype, DimsView dims);
  void add_output(const Tensor& tensor);

  // Whether it is all of a temporary, and lies as the host wants it.
  bool is_fit_for_output(const Tensor& tensor) const;

  // Errors in the launches that follow name this node.
  void set_node(size_t index) { node_ = index; }

  template <class Interface>
  void launch(const Launch<Interface>& launch) {
    constexpr size_t kBindings = Interface::kBindings.size();
    static_assert(counts_from(kFirstOwnBinding, Interface::kBindings) && kFirstOwnBinding + kBindings <= kMostBindings);
    static_assert(counts_from(0, Interface::kConstants) && Interface::kConstants.size() <= kMostConstants);
    add({{.variant = launch.variant}, {}, 0, 0, launch.groups, launch.flops, node_, launch.may_report},
        Interface::kBindings, std::bit_cast<std::array<BoundTensor, kBindings>>(launch.bindings), Interface::kConstants,
        std::as_bytes(std::span(&launch.constants, 1)), std::as_bytes(std::span(&launch.parameters, 1)));
  }

  // The last launch copies one storage to another. A run in which those are the same memory leaves it out.
  void skip_last_if_in_place() { recording_.launches.back().is_skipped_in_place = true; }

  // The candidate to take. The problem is kept if it has yet to be tuned.
  size_t choose(TuningProblem problem);
  std::span<const TuningProblem> untuned() const { return untuned_; }

  // Whether the tuner would now choose otherwise.
  bool is_outdated();

 private:
  Tensor add(Storage::Kind kind, ElementType type, DimsView dims);
  uint64_t add_to_tables(std::span<const std::byte> bytes, uint64_t alignment);
  void add(RecordedLaunch launch, std::span<const Field> binding_fields, std::span<const BoundTensor> bindings,
           std::span<const Field> constant_fields, std::span<const std::byte> constants,
           std::span<const std::byte> parameters);

  Gpu& gpu_;
  const Tuner* tuner_;
  Recording recording_;
  size_t node_ = 0;
  std::vector<TuningProblem> untuned_;
  std::vector<size_t> chosen_;  // for each of those
  uint64_t generation_ = 0;
};

}  // namespace tenon::gpu
