// Ops that order elements: TopK and Unique.
#include <cstring>
#include <numeric>

#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/indexing.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::cpu {
namespace {

// Below zero, zero or above, as element `a` is before, level with or after element `b`. NaN comes last.
using Compare = int (*)(const void* data, int64_t a, int64_t b);

template <class T>
int compare(const void* data, int64_t a, int64_t b) {
  const T x = static_cast<const T*>(data)[a];
  const T y = static_cast<const T*>(data)[b];
  if constexpr (std::is_same_v<T, tenon_string>) {
    return sdk::text_of(x).compare(sdk::text_of(y));
  } else {
    return x < y ? -1 : y < x ? 1 : int{std::isnan(x)} - int{std::isnan(y)};
  }
}

Compare comparison_of(tenon_dtype dtype) {
  return dtype == TENON_STRING ? compare<tenon_string>
                               : visit_number(dtype, []<class T>(T) -> Compare { return compare<T>; });
}

void copy_element(const Frame& frame, Slot x, int64_t from, void* y, int64_t to) {
  const size_t size = sdk::dtype_size(x.dtype);
  std::memcpy(static_cast<std::byte*>(y) + static_cast<size_t>(to) * size,
              frame.data(x) + static_cast<size_t>(from) * size, size);
}

class TopK {
 public:
  struct Operands {
    NodeView node;
    Slot x;
    Slot values;
    Slot indices;
  };

  TopK(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        from_(sdk::around_axis(frame.dims(op.x), op.node.integer("axis"))),
        to_(sdk::around_axis(frame.dims(op.values), op.node.integer("axis"))),
        orders_(scratch.take<int64_t>(Dims{frame.worker_count(), from_.size})) {}

  void run() const {
    const int sign = op_.node.integer("largest") != 0 ? -1 : 1;
    const Compare order_of = comparison_of(op_.x.dtype);
    frame_.parallel_for(
        from_.lines(), 20 * static_cast<double>(from_.size), [&](int64_t begin, int64_t end, int64_t worker) {
          int64_t* order = orders_ + worker * from_.size;
          auto check = frame_.cancel_check();
          for (int64_t line = begin; line < end; ++line) {
            const int64_t start = from_.start_of(line);
            frame_.serial_for(from_.size,
                              [&](int64_t first, int64_t last) { std::iota(order + first, order + last, first); });
            std::partial_sort(order, order + to_.size, order + from_.size, [&](int64_t a, int64_t b) {
              check();
              const int result = sign * order_of(frame_.data(op_.x), start + a * from_.inner, start + b * from_.inner);
              return result != 0 ? result < 0 : a < b;
            });
            for (int64_t k = 0, at = to_.start_of(line); k < to_.size; ++k, at += to_.inner) {
              frame_.data<int64_t>(op_.indices)[at] = order[k];
              copy_element(frame_, op_.x, start + order[k] * from_.inner, frame_.data(op_.values), at);
            }
          }
        });
  }

 private:
  const Operands& op_;
  const Frame& frame_;
  sdk::AroundAxis from_;
  sdk::AroundAxis to_;
  int64_t* orders_;
};

void build_top_k(Builder& builder, NodeView node) {
  builder.add_job<TopK>(
      TopK::Operands{node, builder.read(node.input(0)), builder.write(node.output(0)), builder.write(node.output(1))});
}

// The slices along an axis, in groups of equal ones. Each group is a part of `order`, in the order of the input.
std::vector<DimsView> group_slices(const Frame& frame, Slot x, const sdk::AroundAxis& axis, std::span<int64_t> order) {
  const void* data = frame.data(x);
  const Compare order_of = comparison_of(x.dtype);
  auto check = frame.cancel_check();
  const auto before = [&](int64_t a, int64_t b) {
    for (int64_t line = 0; line < axis.lines(); ++line) {
      check();
      const int result = order_of(data, axis.start_of(line) + a * axis.inner, axis.start_of(line) + b * axis.inner);
      if (result != 0) return result < 0;
    }
    return false;
  };
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, before);
  std::vector<DimsView> groups;
  for (const int64_t& slice : order) {
    if (groups.empty() || before(groups.back()[0], slice)) groups.emplace_back(&slice, 0);
    groups.back() = {groups.back().data(), groups.back().size() + 1};
  }
  return groups;
}

void unique(const Frame& frame, NodeView node, Slot x) {
  Dims dims = node.has("axis") ? Dims(frame.dims(x)) : Dims{frame.count(x)};
  const int64_t along = node.has("axis") ? node.integer("axis") : 0;
  const sdk::AroundAxis from = sdk::around_axis(dims, along);
  std::vector<int64_t> order(static_cast<size_t>(from.size));
  std::vector<DimsView> groups = group_slices(frame, x, from, order);
  auto check = frame.cancel_check();
  if (node.integer("sorted") == 0) std::ranges::sort(groups, {}, [&](const auto& group) { return check(), group[0]; });
  const sdk::AroundAxis to{from.outer, std::ssize(groups), from.inner};
  dims[sdk::normalize_axis(along, dims.size())] = to.size;
  void* y = frame.allocate_output(0, dims);
  size_t next_output = 1;
  const auto list = [&](size_t output, int64_t count) {
    return node.output(output) != kNoValue ? static_cast<int64_t*>(frame.allocate_output(next_output++, Dims{count}))
                                           : nullptr;
  };
  int64_t* firsts = list(1, to.size);
  int64_t* inverse = list(2, from.size);
  int64_t* counts = list(3, to.size);
  for (int64_t k = 0; k < to.size; ++k) {
    check();
    const DimsView group = groups[static_cast<size_t>(k)];
    for (int64_t line = 0; line < to.lines(); ++line)
      copy_element(frame, x, from.start_of(line) + group[0] * from.inner, y, to.start_of(line) + k * to.inner);
    if (firsts != nullptr) firsts[k] = group[0];
    if (counts != nullptr) counts[k] = std::ssize(group);
    for (size_t i = 0; inverse != nullptr && i < group.size(); ++i) inverse[group[i]] = k;
  }
}

void build_unique(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  for (const ValueId output : node.outputs()) builder.write(output);
  builder.add_step([=](const Frame& frame) { unique(frame, node, x); });
}

}  // namespace

void add_sorting_ops(OpTable& table) {
  table["TopK"] = {24, no_half, build_top_k};
  table["Unique"] = {11, no_half, build_unique};
}

}  // namespace tenon::cpu
