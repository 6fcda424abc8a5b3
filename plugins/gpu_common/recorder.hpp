// Collects the dispatches for one set of shapes. Tensors get their addresses afterwards, once all lifetimes are known.
#pragma once

#include "gpu.hpp"
#include "kernels/codes.h"
#include "tensor.hpp"

namespace tenon::gpu {

// Elements that were uploaded when the program was prepared.
struct Constant {
  Region region;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  Dims dims;
};

struct Storage {
  // kExchange is copied from or to a buffer, within the device.
  enum class Kind { kArena, kConstant, kTable, kUpload, kDownload, kExchange };

  Kind kind = Kind::kArena;
  Region region;
  size_t first_word = 0;  // of a table
};

// One operand of a walk.
struct Track {
  Track() = default;
  Track(int64_t start, DimsView steps) : offset(start), strides(steps) {}
  Track(const Tensor& tensor) : offset(tensor.offset), strides(tensor.strides) {}

  int64_t offset = 0;
  Dims strides;
};

struct Launch {
  explicit Launch(const Variant& variant) : kernel{&variant} {}

  // Sets P(1), HINT(1) and the walk's parameters.
  void walk(DimsView dims, std::initializer_list<Track> tracks);
  void set(size_t first, std::initializer_list<int64_t> values);

  // One invocation for each of P(1) elements.
  void cover_elements(double flops_each);

  Kernel kernel;
  std::array<size_t, 4> inputs{kNoStorage, kNoStorage, kNoStorage, kNoStorage};
  size_t result = kNoStorage;
  bool may_fail = false;
  std::array<int32_t, kParameterWords> parameters{};
  int64_t groups = 0;
  double flops = 0;  // moving an element counts as many
};

inline constexpr double kFlopsPerAccess = 20;

// In a recording whose launches may fail, the first storage is a downloaded word in which they say why.
inline constexpr size_t kStatusStorage = 0;

class Recorder {
 public:
  explicit Recorder(Gpu& gpu) : gpu_(gpu) {}

  Gpu& gpu() const { return gpu_; }

  // Forgets everything, and keeps its memory.
  void clear();

  // Dense in row-major order, or with its axes in `order`.
  Tensor allocate(tenon_dtype dtype, DimsView dims, DimsView order = {});
  Tensor input(tenon_dtype dtype, DimsView dims, Storage::Kind kind) { return add(kind, dtype, dims); }
  Tensor constant(const Constant& constant);

  // Copies elements that hold until the next bind.
  Tensor table(tenon_dtype dtype, DimsView dims, const void* elements);

  // Has `tensor` written straight into memory of that kind, if it is all of a temporary, in row-major order.
  bool try_to_place(const Tensor& tensor, Storage::Kind kind = Storage::Kind::kDownload);

  // Errors in the launches that follow name this node.
  void set_node(size_t index) { node_ = index; }
  void launch(const Launch& launch);

  bool may_fail() const { return std::ranges::any_of(launches_, &Launch::may_fail); }
  size_t launch_count() const { return launches_.size(); }

  // Has the launches from `first` on run before the others.
  void move_to_front(size_t first) {
    std::ranges::rotate(launches_, launches_.begin() + static_cast<std::ptrdiff_t>(first));
  }

  std::span<Storage> storages() { return storages_; }
  std::span<const Storage> storages() const { return storages_; }

 private:
  friend class Player;

  Tensor add(Storage::Kind kind, tenon_dtype dtype, DimsView dims);

  Gpu& gpu_;
  std::vector<Storage> storages_;
  std::vector<Launch> launches_;
  std::vector<int32_t> tables_;
  size_t node_ = 0;
};

}  // namespace tenon::gpu
