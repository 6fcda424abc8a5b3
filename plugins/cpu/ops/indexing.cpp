// Ops that use or find indexes. They read their data with memcpy, so an embedding table stays in its mapped file.
#include <cstring>
#include <utility>

#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::cpu {
namespace {

struct IndexingOperands {
  Slot data;
  Slot indices;
  Slot y;

  IndexingOperands(Builder& builder, NodeView node)
      : data(builder.read_unaligned(node.input(0))),
        indices(builder.read(node.input(1))),
        y(builder.write(node.output())) {}

  int64_t index(const Frame& frame, int64_t at, int64_t size) const {
    return sdk::normalize_index(
        indices.dtype == TENON_I64 ? frame.data<int64_t>(indices)[at] : frame.data<int32_t>(indices)[at], size);
  }

  // Fills the output with blocks of `length` elements; `source(block)` numbers each among the data's blocks.
  template <class Source>
  void gather(const Frame& frame, int64_t length, const Source& source) const {
    const int64_t bytes = length * static_cast<int64_t>(sdk::dtype_size(data.dtype));
    frame.parallel_for(
        frame.count(y) / length, 20 + static_cast<double>(bytes) / 8, [&](int64_t begin, int64_t end, int64_t) {
          for (int64_t i = begin; i < end; ++i) {
            const std::byte* from = frame.data(data) + source(i) * bytes;
            if (data.dtype == y.dtype) {
              std::memcpy(frame.data(y) + i * bytes, from, static_cast<size_t>(bytes));
            } else {
              frame.kernels().widen(from, data.dtype == TENON_BF16, frame.data<float>(y) + i * length, length);
            }
          }
        });
  }
};

// Along the last axis.
void gather_reals(const Frame& frame, const IndexingOperands& op, int64_t size) {
  const int64_t picks = frame.count(op.indices);
  frame.parallel_for(frame.count(op.y), 3, [&](int64_t begin, int64_t end, int64_t) {
    const std::byte* x = frame.data(op.data);
    auto* y = frame.data<float>(op.y);
    for (int64_t i = begin, row = begin / picks, pick = begin % picks; i < end; ++i) {
      y[i] = sdk::load<float>(x, static_cast<size_t>(row * size + op.index(frame, pick, size)));
      if (++pick == picks) pick = 0, ++row;
    }
  });
}

void build_gather(Builder& builder, NodeView node) {
  builder.add_step([op = IndexingOperands(builder, node), given = node.integer("axis")](const Frame& frame) {
    const DimsView dims = frame.dims(op.data);
    const size_t axis = sdk::normalize_axis(given, dims.size());
    const int64_t picks = frame.count(op.indices);
    if (axis + 1 == dims.size() && op.data.dtype == TENON_F32 && op.y.dtype == TENON_F32)
      return gather_reals(frame, op, dims[axis]);
    op.gather(frame, element_count(dims.subspan(axis + 1)),
              [&](int64_t block) { return block / picks * dims[axis] + op.index(frame, block % picks, dims[axis]); });
  });
}

std::string check_coded_gather(GraphView graph, NodeView node) {
  const int64_t bits = node.integer("bits");
  const bool is_table = graph.dtype(node.input(0)) == TENON_U8 && graph.rank(node.input(0)) == 2 &&
                        sdk::normalize_axis(node.integer("gather_axis"), 2) == 0 &&
                        sdk::normalize_axis(node.integer("quantize_axis"), 2) == 1;
  return is_table && (bits == 2 || bits == 4 || bits == 8) && graph.dtype(node.output()) == TENON_F32
             ? ""
             : "only rows of bytes have a kernel";
}

void build_coded_gather(Builder& builder, NodeView node) {
  const IndexingOperands op(builder, node);
  const Slot scales = builder.read_unaligned(node.input(2));
  const Slot zeros = builder.read(node.input(3));
  builder.add_step([=, bits = node.integer("bits"), block = node.integer("block_size")](const Frame& frame) {
    const int64_t width = frame.dims(op.y).back();
    const auto field = [&](Slot table, int64_t row, int64_t index) {
      return frame.data<uint8_t>(table)[row * frame.dims(table)[1] + index * bits / 8] >> (index * bits % 8) &
             ((1 << bits) - 1);
    };
    frame.parallel_for(
        frame.count(op.indices), 4 * static_cast<double>(width), [&](int64_t begin, int64_t end, int64_t) {
          for (int64_t i = begin; i < end; ++i) {
            const int64_t row = op.index(frame, i, frame.dims(op.data)[0]);
            float* y = frame.data<float>(op.y) + i * width;
            for (int64_t index = 0; index * block < width; ++index) {
              const auto scale =
                  sdk::load<float>(frame.data(scales), static_cast<size_t>(row * frame.dims(scales)[1] + index));
              const int zero = zeros ? field(zeros, row, index) : 1 << (bits - 1);
              for (int64_t k = index * block; k < std::min((index + 1) * block, width); ++k)
                y[k] = static_cast<float>(field(op.data, row, k) - zero) * scale;
            }
          }
        });
  });
}

void build_gather_nd(Builder& builder, NodeView node) {
  builder.add_step([op = IndexingOperands(builder, node), batch_dims = node.integer("batch_dims")](const Frame& frame) {
    const sdk::IndexTuples axes = sdk::index_tuples(frame.dims(op.data), frame.dims(op.indices), batch_dims);
    const int64_t picks = element_count(axes.tuples);
    const int64_t slices = element_count(axes.picked);
    op.gather(frame, element_count(axes.slice), [&](int64_t block) {
      const int64_t* tuple = frame.data<int64_t>(op.indices) + block * std::ssize(axes.picked);
      return block / picks * slices + axes.slice_number([&](size_t k) { return tuple[k]; });
    });
  });
}

void build_gather_elements(Builder& builder, NodeView node) {
  builder.add_step([op = IndexingOperands(builder, node), given = node.integer("axis")](const Frame& frame) {
    View data = frame.view(op.data);
    const size_t axis = sdk::normalize_axis(given, data.dims.size());
    const int64_t stride = std::exchange(data.strides[axis], 0);
    const Loop loop(frame.dims(op.y), {frame.view(op.y).strides, data.strides});
    loop.for_all(frame, 4, [&](const Offsets& at, int64_t count) {
      visit_size(data.dtype, [&]<class T>(T) {
        for (int64_t i = 0; i < count; ++i) {
          const int64_t source =
              at[1] + i * loop.inner().strides[1] + op.index(frame, at[0] + i, data.dims[axis]) * stride;
          frame.data<T>(op.y)[at[0] + i] = sdk::load<T>(data.data, static_cast<size_t>(source));
        }
      });
    });
  });
}

template <class T>
void non_zero(const Frame& frame, const T* x, DimsView dims) {
  const auto is_set = [](T value) { return sdk::convert<sdk::Bool>(value).byte != 0; };
  const int64_t total = element_count(dims);
  int64_t found = 0;
  frame.serial_for(total, [&](int64_t begin, int64_t end) { found += std::count_if(x + begin, x + end, is_set); });
  auto* y = static_cast<int64_t*>(frame.allocate_output(0, Dims{static_cast<int64_t>(dims.size()), found}));
  int64_t column = 0;
  frame.serial_for(total, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end && column < found; ++i) {
      if (!is_set(x[i])) continue;
      int64_t rest = i;
      for (size_t axis = dims.size(); axis-- > 0; rest /= dims[axis])
        y[static_cast<int64_t>(axis) * found + column] = rest % dims[axis];
      ++column;
    }
  });
}

void build_non_zero(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    sdk::visit_dtype(x.dtype, [&]<class T>(T) { non_zero(frame, frame.data<T>(x), frame.dims(x)); });
  });
}

}  // namespace

void add_indexing_ops(OpTable& table) {
  table["Gather"] = {13, any_type, build_gather};
  table["tenon.NarrowGather"] = {1, any_type, build_gather};
  table["com.microsoft.GatherBlockQuantized"] = {1, check_coded_gather, build_coded_gather};
  table["GatherElements"] = {13, any_type, build_gather_elements};
  table["GatherND"] = {13, any_type, build_gather_nd};
  table["NonZero"] = {13, any_type, build_non_zero};
}

}  // namespace tenon::cpu
