// Ops that copy elements to places that depend on shapes alone. Nearly all are copies between two views.
#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/slice.hpp"

namespace tenon::cpu {
namespace {

// One that only regroups the spatial axes suits either layout.
void build_reshape(Builder& builder, NodeView node) {
  const DimsView from = builder.graph().dims(node.input(0));
  const DimsView to = builder.graph().dims(node.output());
  const bool is_spatial = from.size() > 2 && to.size() > 2 && sdk::all_known(from.first(2)) &&
                          std::ranges::equal(from.first(2), to.first(2));
  const Layout layout = is_spatial ? builder.layout_of(node.input(0)) : Layout::kPlain;
  builder.alias(node.output(), builder.read(node.input(0), layout), layout);
}

// Whether `order` only moves the axis `from` to the place `to`.
bool only_moves(DimsView order, int64_t from, int64_t to) {
  for (int64_t place = 0, next = 0; place < std::ssize(order); ++place) {
    if (next == from) ++next;
    if (order[place] != (place == to ? from : next++)) return false;
  }
  return order.size() > 2;
}

void build_transpose(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  // Moving the channels to the end, or back, only changes what the layout is called.
  const DimsView given = node.integers("perm");
  const int64_t last = std::ssize(given) - 1;
  if (x.layout == Layout::kChannelsLast && only_moves(given, 1, last)) return builder.alias(node.output(), x);
  if (x.layout == Layout::kPlain && only_moves(given, last, 1))
    return builder.alias(node.output(), x, Layout::kChannelsLast);
  const Slot y = builder.write(node.output());
  builder.add_step([=, perm = node.integers("perm")](const Frame& frame) {
    const View from = frame.view(x);
    const Dims order = sdk::permutation(perm, from.dims.size());
    copy(frame, {from.data, from.dtype, frame.dims(y), sdk::permute(from.strides, order)}, frame.view(y));
  });
}

// Copies between `whole` and its `parts`, which lie side by side along `axis`.
void copy_parts(const Frame& frame, Slot whole, const std::vector<Slot>& parts, int64_t axis, bool joins) {
  const size_t along = sdk::normalize_axis(axis, frame.dims(whole).size());
  int64_t start = 0;
  for (const Slot part : parts) {
    const View piece = frame.view(part);
    const View place = frame.view(whole).narrow(along, start, piece.dims[along]);
    copy(frame, joins ? piece : place, joins ? place : piece);
    start += piece.dims[along];
  }
}

void build_concat(Builder& builder, NodeView node) {
  std::vector<Slot> parts;
  for (const ValueId value : node.inputs()) parts.push_back(builder.read_as_is(value));
  const Slot y = builder.write(node.output(), parts[0].layout);
  builder.add_step([=, axis = node.integer("axis")](const Frame& frame) { copy_parts(frame, y, parts, axis, true); });
}

void build_split(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  std::vector<Slot> parts;
  for (const ValueId value : node.outputs()) parts.push_back(builder.write(value, x.layout));
  builder.add_step([=, axis = node.integer("axis")](const Frame& frame) { copy_parts(frame, x, parts, axis, false); });
}

void build_slice(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  std::array<Slot, 4> limits;
  for (size_t i = 0; i < limits.size(); ++i) limits[i] = builder.read(node.input(i + 1));
  const Slot y = builder.write(node.output(), x.layout);
  builder.add_step([=](const Frame& frame) {
    View from = frame.view(x);
    const auto list = [&](size_t i) { return frame.integers(limits[i]); };
    const auto ranges = sdk::slice_axes(frame.dims(x), list(0), list(1), list(2), list(3));
    for (size_t i = 0; i < ranges.size(); ++i) from.narrow(i, ranges[i].start, ranges[i].count, ranges[i].step);
    copy(frame, from, frame.view(y));
  });
}

void build_expand(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) { copy(frame, frame.view(x).broadcast_to(frame.dims(y)), frame.view(y)); });
}

// Each axis becomes two: the repeat, and the position within it.
void build_tile(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    const View source = frame.view(x);
    View from{source.data, source.dtype};
    for (size_t i = 0; i < source.dims.size(); ++i) {
      from.dims.append(Dims{frame.dims(y)[i] / source.dims[i], source.dims[i]});
      from.strides.append(Dims{0, source.strides[i]});
    }
    copy(frame, from, View::of(frame.data(y), y.dtype, from.dims));
  });
}

void pad(const Frame& frame, View from, const View& y, std::span<const sdk::PadAxis> pads, std::string_view mode,
         const void* value) {
  View inside = y;
  for (size_t i = 0; i < pads.size(); ++i) {
    const int64_t cropped = std::max<int64_t>(-pads[i].before, 0);
    const int64_t kept = from.dims[i] - cropped + std::min<int64_t>(pads[i].after, 0);
    if (kept <= 0) return fill(frame, value, y);
    from.narrow(i, cropped, kept);
    inside.narrow(i, std::max<int64_t>(pads[i].before, 0), kept);
  }
  copy(frame, from, inside);

  // The finished part grows by one axis at a time, so that corners are padded from what is already padding.
  for (size_t i = 0; i < pads.size(); ++i) {
    const int64_t before = std::max<int64_t>(pads[i].before, 0);
    const int64_t kept = inside.dims[i];
    const View done = inside;
    inside.narrow(i, -before, y.dims[i]);
    for (const auto& [begin, end] : {std::pair(int64_t{0}, before), std::pair(before + kept, y.dims[i])}) {
      if (mode == "constant") fill(frame, value, View(inside).narrow(i, begin, end - begin));
      for (int64_t at = begin; mode != "constant" && at < end; ++at) {
        copy(frame, View(done).narrow(i, sdk::padding_source(mode, at - before, kept), 1),
             View(inside).narrow(i, at, 1));
      }
    }
  }
}

void build_pad(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot amounts = builder.read(node.input(1));
  const Slot value = builder.read(node.input(2));
  const Slot axes = builder.read(node.input(3));
  const Slot y = builder.write(node.output(), x.layout);
  builder.add_step([=, mode = node.text("mode")](const Frame& frame) {
    const auto pads = sdk::pad_axes(frame.dims(x).size(), frame.integers(amounts), frame.integers(axes));
    pad(frame, frame.view(x), frame.view(y), pads, mode, frame.data(value));
  });
}

void build_trilu(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  const Slot k = builder.read(node.input(1));
  const Slot y = builder.write(node.output());
  builder.add_step([=, upper = node.integer("upper") != 0](const Frame& frame) {
    const DimsView dims = frame.dims(x);
    const int64_t rows = dims[dims.size() - 2];
    const int64_t columns = dims.back();
    const int64_t diagonal = k ? std::clamp(frame.integers(k)[0], -rows, columns) : 0;
    const auto size = static_cast<int64_t>(sdk::dtype_size(x.dtype));
    frame.parallel_for(
        frame.count(x) / columns, static_cast<double>(columns) + 20, [&](int64_t begin, int64_t end, int64_t) {
          for (int64_t row = begin; row < end; ++row) {
            const int64_t edge = std::clamp<int64_t>(row % rows + diagonal + (upper ? 0 : 1), 0, columns);
            const int64_t first = (row * columns + (upper ? edge : 0)) * size;
            std::fill_n(frame.data(y) + row * columns * size, columns * size, std::byte{0});
            std::copy_n(frame.data(x) + first, (upper ? columns - edge : edge) * size, frame.data(y) + first);
          }
        });
  });
}

}  // namespace

void add_movement_ops(OpTable& table) {
  for (const char* op : {"Reshape", "Flatten", "Squeeze", "Unsqueeze"}) table[op] = {25, any_type, build_reshape};
  table["Transpose"] = {25, any_type, build_transpose};
  table["Concat"] = {13, any_type, build_concat};
  table["Split"] = {18, any_type, build_split};
  table["Slice"] = {13, any_type, build_slice};
  table["Expand"] = {13, any_type, build_expand};
  table["Tile"] = {13, any_type, build_tile};
  table["Pad"] = {25, any_type, build_pad};
  table["Trilu"] = {14, any_type, build_trilu};
}

}  // namespace tenon::cpu
