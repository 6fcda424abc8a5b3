// MatMulNBits. The weights stay as short as they are, and the kernel decodes them a few lines at a time.
#include "dense_layer.hpp"
#include "op_table.hpp"

namespace tenon::cpu {
namespace {

enum Input : size_t { kA, kCodes, kScales, kZeros, kGroups, kBias };

WeightShape shape_of(NodeView node, int64_t panel_width) {
  return {.channels = node.integer("K"),
          .columns = node.integer("N"),
          .panel_width = panel_width,
          .coding = {node.integer("bits"), node.integer("block_size")}};
}

int64_t block_count(const WeightShape& shape) { return ceil_div(shape.channels, shape.coding.block); }

// How many elements each column has among the zero points.
int64_t zeros_per_column(GraphView graph, NodeView node, const WeightShape& shape) {
  const bool are_packed = graph.dtype(node.input(kZeros)) == TENON_U8;
  return are_packed ? ceil_div<int64_t>(block_count(shape) * shape.coding.bits, 8) : block_count(shape);
}

double zero_of(GraphView graph, NodeView node, const WeightShape& shape, int64_t column, int64_t block) {
  const ValueId zeros = node.input(kZeros);
  const int64_t bits = shape.coding.bits;
  if (zeros == kNoValue) return 1 << (bits - 1);
  const int64_t first = column * zeros_per_column(graph, node, shape);
  if (graph.dtype(zeros) != TENON_U8) return graph.constant_at<double>(zeros, first + block);
  return graph.constant_at<int>(zeros, first + block * bits / 8) >> (block * bits % 8) & ((1 << bits) - 1);
}

void pack_panel(const Kernels& kernels, GraphView graph, NodeView node, const WeightShape& shape,
                const ChannelAffine& affine, int64_t first, float* panel) {
  const int64_t width = shape.panel_width;
  const int64_t count = std::min(width, shape.columns - first);
  const int64_t blocks = block_count(shape);
  const int64_t words = shape.coding.block * shape.coding.bits / 32;
  const auto* codes = static_cast<const char*>(graph.value(node.input(kCodes)).data);
  std::fill_n(panel, shape.panel_size(), 0.0F);
  for (int64_t i = 0; i < count; ++i) {
    const double bias = node.input(kBias) != kNoValue ? graph.constant_at<double>(node.input(kBias), first + i) : 0;
    panel[i] = static_cast<float>(bias * affine.scale_of(first + i) + affine.shift_of(first + i));
  }
  float* head = panel + width;
  for (int64_t block = 0; block < blocks; ++block, head += (2 + words) * width) {
    for (int64_t i = 0; i < count; ++i) {
      const double scale = graph.constant_at<double>(node.input(kScales), (first + i) * blocks + block);
      head[i] = static_cast<float>(scale * affine.scale_of(first + i));
      head[width + i] = static_cast<float>(-zero_of(graph, node, shape, first + i, block) * head[i]);
    }
    kernels.transpose(codes + (first * blocks + block) * words * 4, blocks * words, head + 2 * width, width,
                      {count, words});
  }
}

std::string check(GraphView graph, NodeView node) {
  const WeightShape shape = shape_of(node, 1);
  const auto [bits, block] = shape.coding;
  const auto is_modest = [](int64_t size) { return size > 0 && size < 1 << 28; };
  if ((bits != 2 && bits != 4 && bits != 8) || block % 16 != 0 || node.input(kGroups) != kNoValue ||
      !std::ranges::all_of(Dims{block, shape.channels, shape.columns}, is_modest)) {
    return "this coding has no kernel";
  }
  const auto holds = [&](Input input, int64_t per_column) {
    return graph.is_constant(node.input(input)) &&
           element_count(graph.dims(node.input(input))) == shape.columns * per_column;
  };
  if (!holds(kCodes, block_count(shape) * block * bits / 8) || !holds(kScales, block_count(shape)) ||
      (node.input(kZeros) != kNoValue && !holds(kZeros, zeros_per_column(graph, node, shape))) ||
      (node.input(kBias) != kNoValue && !holds(kBias, 1))) {
    return "the weights are not constants of the usual sizes";
  }
  return only_f32(graph, node);
}

void build(Builder& builder, NodeView node) {
  const Context& context = builder.context();
  const GraphView graph = builder.graph();
  const WeightShape shape = shape_of(node, context.kernels().panel_width);
  const Slot a = builder.read(node.input(kA));
  WeightFactors factors;
  const Epilogue epilogue(builder, node.output(), Layout::kPlain, {shape.columns, -1}, true, factors.affine);
  const auto pack = [&](std::byte* to) {
    context.parallel_for(shape.panels(), 8 * static_cast<double>(shape.panel_size()),
                         [&](int64_t begin, int64_t end, int64_t) {
                           for (int64_t i = begin; i < end; ++i) {
                             pack_panel(context.kernels(), graph, node, shape, factors.affine, i * shape.panel_width,
                                        reinterpret_cast<float*>(to) + i * shape.panel_size());
                           }
                         });
  };
  const Packings::Packed packed = context.packings().get(
      {shape.key(graph, {node.input(kCodes), node.input(kScales), node.input(kZeros), node.input(kBias)}),
       factors.key()},
      sdk::byte_count(TENON_F32, Dims{shape.panels(), shape.panel_size()}), pack);
  context.done_reading(graph, node.input(kCodes));
  builder.add_job<DenseLayer>(DenseLayer::Operands{a, Weights(node.input(kCodes), shape, packed), epilogue});
}

}  // namespace

void add_coded_product_ops(OpTable& table) { table["com.microsoft.MatMulNBits"] = {1, check, build}; }

}  // namespace tenon::cpu
