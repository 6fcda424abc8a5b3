// MatMulNBits. The weights stay as short as they are, and the kernels decode them as they go.
#include "dense_layer.hpp"
#include "op_table.hpp"

namespace tenon::cpu {
namespace {

enum Input : size_t { kA, kCodes, kScales, kZeros, kGroups, kBias, kCodebook };

using Zeros = Coding::Zeros;

// Scales that the host has widened lose nothing by going back.
bool has_f16_scales(GraphView graph, ValueId scales) {
  if (graph.declared_dtype(scales) != TENON_F16) return false;
  for (size_t i = 0, count = static_cast<size_t>(element_count(graph.dims(scales))); i < count; ++i) {
    const auto scale = sdk::load<float>(graph.value(scales).data, i);
    if (sdk::F16::from(scale).to_float() != scale) return false;
  }
  return true;
}

WeightShape shape_of(GraphView graph, NodeView node, int64_t panel_width) {
  const ValueId zeros = node.input(kZeros);
  const ValueId codebook = node.input(kCodebook);
  return {
      .channels = node.integer("K"),
      .columns = node.integer("N"),
      .panel_width = panel_width,
      .coding = {.bits = node.integer("bits"),
                 .block = node.integer("block_size"),
                 .has_f16_scales = has_f16_scales(graph, node.input(kScales)),
                 .zeros = zeros == kNoValue                ? Zeros::kMiddle
                          : graph.dtype(zeros) == TENON_U8 ? Zeros::kBytes
                                                           : Zeros::kFloats,
                 .codebook = codebook != kNoValue ? static_cast<const float*>(graph.value(codebook).data) : nullptr}};
}

class Packer {
 public:
  Packer(const Kernels& kernels, GraphView graph, NodeView node, const WeightShape& shape, const ChannelAffine& affine)
      : kernels_(kernels),
        graph_(graph),
        node_(node),
        shape_(shape),
        affine_(affine),
        blocks_(ceil_div(shape.channels, shape.coding.block)) {}

  void pack(int64_t first, float* panel) const {
    const Coding& coding = shape_.coding;
    const int64_t width = shape_.panel_width;
    const int64_t count = std::min(width, shape_.columns - first);
    const int64_t words = coding.block * coding.bits / 32;
    const auto* codes = static_cast<const char*>(graph_.value(node_.input(kCodes)).data);
    std::fill_n(panel, shape_.panel_size(), 0.0F);
    for (int64_t i = 0; i < count; ++i) {
      const double bias =
          node_.input(kBias) != kNoValue ? graph_.constant_at<double>(node_.input(kBias), first + i) : 0;
      panel[i] = static_cast<float>(bias * affine_.scale_of(first + i) + affine_.shift_of(first + i));
      panel[width + i] = static_cast<float>(affine_.scale_of(first + i));
    }
    auto* head = reinterpret_cast<std::byte*>(panel + 2 * width);
    for (int64_t block = 0; block < blocks_; ++block, head += coding.block_bytes() * width) {
      for (int64_t i = 0; i < count; ++i) pack_parameters(first + i, block, head, static_cast<size_t>(i));
      kernels_.transpose(codes + (first * blocks_ + block) * words * 4, blocks_ * words,
                         head + coding.codes_offset() * width, width, {count, words});
    }
  }

 private:
  void pack_parameters(int64_t column, int64_t block, std::byte* head, size_t lane) const {
    const Coding& coding = shape_.coding;
    const auto scale = sdk::load<float>(graph_.value(node_.input(kScales)).data, column * blocks_ + block);
    coding.has_f16_scales ? sdk::store_as(TENON_F16, head, lane, scale) : void(std::memcpy(head + 4 * lane, &scale, 4));
    std::byte* line = head + coding.zeros_offset() * shape_.panel_width;
    const ValueId zeros = node_.input(kZeros);
    if (coding.zeros == Zeros::kFloats)
      sdk::store_as(TENON_F32, line, lane, graph_.constant_at<float>(zeros, column * blocks_ + block));
    if (coding.zeros != Zeros::kBytes) return;
    const int64_t bit = block * coding.bits;
    const int fields = graph_.constant_at<int>(zeros, column * ceil_div<int64_t>(blocks_ * coding.bits, 8) + bit / 8);
    line[lane] = static_cast<std::byte>(fields >> bit % 8 & ((1 << coding.bits) - 1));
  }

  const Kernels& kernels_;
  GraphView graph_;
  NodeView node_;
  const WeightShape& shape_;
  const ChannelAffine& affine_;
  int64_t blocks_;
};

// With accuracy_level=4: each group of a row is rounded to bytes, with a scale of its own.
class RoundedLayer {
 public:
  RoundedLayer(const DenseLayer::Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        shape_(op.weights.shape(frame)),
        rows_(frame.count(op.x) / shape_.channels),
        groups_(ceil_div(shape_.channels, kByteGroup)),
        rounded_(scratch.take<ByteGroup>(Dims{rows_, groups_})),
        target_(op.epilogue.target(frame, scratch)) {}

  void run() const {
    frame_.parallel_for(rows_, static_cast<double>(shape_.channels), [&](int64_t begin, int64_t end, int64_t) {
      for (int64_t row = begin; row < end; ++row) {
        frame_.kernels().round_to_bytes(frame_.data<float>(op_.x) + row * shape_.channels, shape_.channels,
                                        shape_.coding.bits, rounded_ + row * groups_);
      }
    });
    const Segment whole{0, groups_};
    const int64_t words = groups_ * static_cast<int64_t>(sizeof(ByteGroup) / 4);
    const LeftSide left{.batch = Loop(Dims{1}, {Dims{0}, Dims{0}, Dims{0}}),
                        .rows = Loop(Dims{rows_}, {Dims{1}, Dims{words}}),
                        .a = reinterpret_cast<const float*>(rounded_),
                        .segments = {&whole, 1},
                        .fresh_per_row = words};
    multiply(frame_, {left, shape_, op_.weights.panels(frame_, nullptr), target_, shape_.columns, true});
    op_.epilogue.finish(frame_, target_);
  }

 private:
  const DenseLayer::Operands& op_;
  const Frame& frame_;
  WeightShape shape_;
  int64_t rows_;
  int64_t groups_;
  ByteGroup* rounded_;
  Target target_;
};

// The host has checked the sizes.
std::string check(GraphView graph, NodeView node) {
  const int64_t bits = node.integer("bits");
  const int64_t block = node.integer("block_size");
  if ((bits != 2 && bits != 4 && bits != 8) || node.input(kGroups) != kNoValue ||
      std::max({block, node.integer("K"), node.integer("N")}) >= 1 << 28 || block * bits % 32 != 0) {
    return "this coding has no kernel";
  }
  const std::string why = only_constant_weights(graph, node);
  return why.empty() ? only_f32(graph, node) : why;
}

void build(Builder& builder, NodeView node) {
  const Context& context = builder.context();
  const GraphView graph = builder.graph();
  const WeightShape shape = shape_of(graph, node, context.kernels().panel_width);
  const Slot a = builder.read(node.input(kA));
  WeightFactors factors;
  const Epilogue epilogue(builder, node.output(), Layout::kPlain, {shape.columns, -1}, true, factors.affine);
  const Packer packer(context.kernels(), graph, node, shape, factors.affine);
  const auto pack = [&](std::byte* to) {
    context.parallel_for(shape.panels(), 8 * static_cast<double>(shape.panel_size()),
                         [&](int64_t begin, int64_t end, int64_t) {
                           for (int64_t i = begin; i < end; ++i)
                             packer.pack(i * shape.panel_width, reinterpret_cast<float*>(to) + i * shape.panel_size());
                         });
  };
  const Packings::Packed packed = builder.packed(
      {shape.key(graph, {node.input(kCodes), node.input(kScales), node.input(kZeros), node.input(kBias)}),
       factors.key()},
      sdk::byte_count(TENON_F32, Dims{shape.panels(), shape.panel_size()}), pack);
  context.done_reading(graph, node.input(kCodes));
  context.done_reading(graph, node.input(kScales));
  const DenseLayer::Operands operands{a, Weights(node.input(kCodes), shape, packed), epilogue};
  const bool rounds = node.integer("accuracy_level") == 4 && context.kernels().multiply_rounded != nullptr &&
                      shape.coding.block % kByteGroup == 0 && shape.coding.codebook == nullptr;
  rounds ? builder.add_job<RoundedLayer>(operands) : builder.add_job<DenseLayer>(operands);
}

}  // namespace

void add_coded_product_ops(OpTable& table) {
  table["com.microsoft.MatMulNBits"] = {.version = 1, .why_not = check, .build = build, .later_version = 2};
}

}  // namespace tenon::cpu
