// The host's side of a kernel's interface: its bindings, constants and parameters as structs with named fields.
#pragma once

#include <bit>
#include <initializer_list>

#include "plan/tensor.hpp"

namespace tenon::gpu {

// A kernel's int. It refuses a number that needs more bits.
class Int {
 public:
  Int() = default;
  Int(int64_t number) : value_(static_cast<int32_t>(number)) {
    if (value_ != number) sdk::unsupported("a size of ", number, " needs more than 32 bits");
  }
  operator int32_t() const { return value_; }

 private:
  int32_t value_ = 0;
};

// The layout that GLSL calls std140. The other languages have no initialisers, so a Launch zeroes these itself.
// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
#define STRUCT(name) struct alignas(16) name
#include "kernels/codes.h"

// As in codes.h.
int format_of(const Tensor& tensor);

// What a binding sees: all the storage of a tensor, or nothing.
struct BoundTensor {
  BoundTensor() = default;
  BoundTensor(const Tensor& tensor) : storage(tensor.storage), is_half(tensor.type.is_half) {}

  size_t storage = kNoStorage;
  bool is_half = false;
};

struct Field {
  size_t number;
  bool is_marked;  // a binding that is written, or a constant that is a hint
};

constexpr bool counts_from(size_t first, std::span<const Field> fields) {
  return std::ranges::all_of(fields, [&](const Field& field) { return field.number == first++; });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENON_BINDING(number, name) BoundTensor name;
#define TENON_CONSTANT(number, name) Int name;
#define TENON_PLAIN(number, name) Field{number, false},
#define TENON_MARKED(number, name) Field{number, true},

#define TENON_KERNEL_INTERFACE(Name, BINDINGS, CONSTANTS, OwnParameters)          \
  struct Name {                                                                   \
    struct Bindings {                                                             \
      BINDINGS(TENON_BINDING, TENON_BINDING)                                      \
    };                                                                            \
    STRUCT(Constants){CONSTANTS(TENON_CONSTANT, TENON_CONSTANT)};                 \
    using Parameters = OwnParameters;                                             \
    static constexpr std::array kBindings{BINDINGS(TENON_PLAIN, TENON_MARKED)};   \
    static constexpr std::array kConstants{CONSTANTS(TENON_PLAIN, TENON_MARKED)}; \
  }
// NOLINTEND(bugprone-macro-parentheses)

inline int64_t power_of_two_from(int64_t count) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(count)));
}

// Moving an element counts as so many.
inline constexpr double kFlopsPerAccess = 20;

// One operand of a walk.
struct WalkOperand {
  WalkOperand() = default;
  WalkOperand(int64_t start, DimsView steps) : offset(start), strides(steps) {}
  WalkOperand(const Tensor& tensor) : offset(tensor.offset), strides(tensor.strides) {}

  int64_t offset = 0;
  Dims strides;
};

// It goes through the first operand in the order of its memory. Returns how many axes it has.
int64_t describe_walk(Walk& walk, DimsView dims, std::initializer_list<WalkOperand> operands);

template <class Interface>
struct Launch {
  explicit Launch(std::string_view name) : variant(name) {}

  void walk(DimsView dims, std::initializer_list<WalkOperand> operands) {
    constants.walk_axes = describe_walk(parameters.walk, dims, operands);
  }

  // One invocation for each of `count` elements.
  void cover(int64_t count, double flops_each) {
    constexpr int64_t kGroupSize = 64;
    constants.group_size = kGroupSize;
    groups = ceil_div(count, kGroupSize);
    flops = flops_each * static_cast<double>(count);
  }
  void cover_walk(double flops_each) { cover(parameters.walk.start.size, flops_each); }

  std::string_view variant;  // as kernels/variants.cmake names it
  typename Interface::Bindings bindings{};
  typename Interface::Constants constants{};
  typename Interface::Parameters parameters{};
  int64_t groups = 0;
  double flops = 0;
  bool may_report = false;  // an error or an overflow, other than by writing halves
};

}  // namespace tenon::gpu
