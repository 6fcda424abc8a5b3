#include "ops/coded_weights.hpp"

#include <utility>

namespace tenon::gpu {
namespace {

enum Input : size_t { kA, kCodes, kScales, kZeros, kGroups, kBias, kCodebook };

constexpr int64_t kBookSize = 16;

// A word's codes come one after another, and each step's four go to the same bits of the four bytes.
constexpr uint32_t packed_shift(uint32_t code, uint32_t bits) { return code % 4 * 8 + code / 4 * bits; }

template <uint32_t Bits>
uint32_t by_steps(uint32_t word) {
  uint32_t moved = 0;
  for (uint32_t i = 0; i < 32 / Bits; ++i) moved |= (word >> Bits * i & ((1U << Bits) - 1)) << packed_shift(i, Bits);
  return moved;
}

// Rows start on a line of the cache.
int64_t pitch_for(int64_t columns) { return sdk::round_up<int64_t>(columns, 32); }

// One node's constants. A gather has its scales and zero points where a product has them.
struct Part {
  GraphView graph;
  NodeView node;
  ValueId codes;
  int64_t columns;
  int64_t depth;
  sdk::ChannelAffine affine{};
  int64_t bits = node.integer("bits");
  int64_t block_size = node.integer("block_size");
  int64_t blocks = ceil_div(depth, block_size);

  ValueId value(Input input) const { return input == kCodes ? codes : node.input(input); }
  bool has(Input input) const { return value(input) != kNoValue; }
  const void* data(Input input) const { return graph.value(value(input)).data; }

  // A gather's constant may be a product's in another shape, which is the same memory with another id.
  uint64_t id(Input input) const {
    if (!has(input)) return 0;
    const auto bytes = [&](ValueId each) { return sdk::byte_count(graph.dtype(each), graph.dims(each)); };
    for (size_t i = 0; node.op() != "MatMulNBits" && i < graph.node_count(); ++i) {
      const ValueId other = graph.node(i).op() == "MatMulNBits" ? graph.node(i).input(input) : kNoValue;
      if (graph.is_constant(other) && graph.value(other).data == data(input) &&
          graph.dtype(other) == graph.dtype(value(input)) && bytes(other) == bytes(value(input)))
        return graph.value(other).constant_id;
    }
    return graph.value(value(input)).constant_id;
  }

  void write_codes(int64_t row, uint32_t* to) const {
    const int64_t words = blocks * block_size * bits / 32;
    const void* from = data(kCodes);
    for (int64_t i = 0; i < columns; ++i) {
      const uint32_t word = row < words ? sdk::load<uint32_t>(from, static_cast<size_t>(i * words + row)) : 0;
      to[i] = bits == 4 ? by_steps<4>(word) : bits == 2 ? by_steps<2>(word) : word;
    }
  }

  float scale(int64_t block, int64_t column) const {
    const auto given = sdk::load<float>(data(kScales), static_cast<size_t>(column * blocks + block));
    return static_cast<float>(given * affine.scale_of(column));
  }

  float zero(int64_t block, int64_t column) const {
    if (graph.dtype(node.input(kZeros)) != TENON_U8)
      return sdk::load<float>(data(kZeros), static_cast<size_t>(column * blocks + block));
    const int64_t bit = column * sdk::round_up<int64_t>(blocks * bits, 8) + block * bits;
    return static_cast<float>(sdk::load<uint8_t>(data(kZeros), static_cast<size_t>(bit / 8)) >> bit % 8 &
                              ((1 << bits) - 1));
  }

  float bias(int64_t column) const {
    const double given = has(kBias) ? graph.constant_at<double>(node.input(kBias), static_cast<size_t>(column)) : 0;
    return static_cast<float>(given * affine.scale_of(column) + affine.shift_of(column));
  }

  std::string key(std::initializer_list<Input> inputs) const {
    std::string text = sdk::concat(' ', Dims{bits, columns, block_size, depth});
    for (const Input input : inputs) text += sdk::concat(' ', id(input));
    return text;
  }
};

// Its blocks are a power of two long, so one of the node's may become several.
struct Table {
  std::vector<Part> parts;
  int64_t pitch;
  int64_t depth = parts[0].depth;
  int64_t block_size = parts[0].blocks == 1 ? power_of_two_from(std::max<int64_t>(depth, 32))
                                            : parts[0].block_size & -parts[0].block_size;

  int64_t size() const { return kBookSize + ceil_div(depth, block_size) * (parts[0].has(kZeros) ? 2 : 1) * pitch; }

  template <class Take>
  void for_each_row(const Take& take) const {
    std::vector<float> row(kBookSize);
    for (size_t i = 0; i < row.size() && parts[0].has(kCodebook); ++i)
      row[i] = sdk::load<float>(parts[0].data(kCodebook), i);
    take(row);
    const auto take_row = [&](int64_t block, float (Part::*of)(int64_t, int64_t) const) {
      row.clear();
      for (const Part& part : parts) {
        for (int64_t i = 0; i < part.columns; ++i) row.push_back((part.*of)(block, i));
      }
      row.resize(static_cast<size_t>(pitch));
      take(row);
    };
    for (int64_t first = 0; first < depth; first += block_size) {
      take_row(first / parts[0].block_size, &Part::scale);
      if (parts[0].has(kZeros)) take_row(first / parts[0].block_size, &Part::zero);
    }
  }
};

// A driver may take the denormals of f16 as zero.
bool is_a_normal_f16(float x) {
  return x == 0 || (std::abs(x) >= 0x1p-14F && sdk::convert<float>(sdk::convert<sdk::F16>(x)) == x);
}

Constant pack_table(Builder& builder, const Table& table) {
  bool is_half = builder.gpu().options().allows_halves;
  table.for_each_row(
      [&](const std::vector<float>& row) { is_half = is_half && std::ranges::all_of(row, is_a_normal_f16); });
  std::string key;
  std::vector<ValueId> from;
  for (const Part& part : table.parts) {
    from.push_back(part.value(kScales));
    key += part.key({kScales, kZeros, kCodebook});
    key.append(reinterpret_cast<const char*>(part.affine.scale.data()), part.affine.scale.size() * sizeof(double));
    key += sdk::concat(' ', part.affine.scale.size());
  }
  return builder.add_constant(
      "table" + key, ElementType::real(is_half), Dims{table.size()},
      [=](const WeightBatch::Take& take) {
        std::vector<sdk::F16> halves;
        table.for_each_row([&](const std::vector<float>& row) {
          halves.clear();
          if (is_half) std::ranges::transform(row, std::back_inserter(halves), sdk::convert<sdk::F16, float>);
          take(is_half ? std::as_bytes(std::span(halves)) : std::as_bytes(std::span(row)));
        });
      },
      std::move(from));
}

// The depth is padded to whole blocks of rounded bytes.
Constant pack_codes(Builder& builder, const Table& table) {
  std::string key;
  std::vector<ValueId> from;
  for (const Part& part : table.parts) {
    from.push_back(part.codes);
    key += part.key({kCodes});
  }
  const int64_t rows = ceil_div<int64_t>(table.depth, 32) * table.parts[0].bits;
  return builder.add_constant(
      "codes" + key, TENON_U32, Dims{rows, table.pitch},
      [=](const WeightBatch::Take& take) {
        std::vector<uint32_t> words(static_cast<size_t>(table.pitch));
        for (int64_t row = 0; row < rows; ++row) {
          uint32_t* next = words.data();
          for (const Part& part : table.parts) part.write_codes(row, std::exchange(next, next + part.columns));
          take(std::as_bytes(std::span(words)));
        }
      },
      std::move(from));
}

Constant pack_bias(Builder& builder, const Table& table) {
  if (std::ranges::all_of(table.parts, [](const Part& part) { return !part.has(kBias) && part.affine.shift.empty(); }))
    return {};
  std::vector<float> biases;
  for (const Part& part : table.parts) {
    for (int64_t i = 0; i < part.columns; ++i) biases.push_back(part.bias(i));
  }
  biases.resize(static_cast<size_t>(table.pitch));
  return builder.add_reals(Dims{1, table.pitch}, std::move(biases));
}

bool has_a_large_scale(const Part& part) {
  const float least = part.has(kCodebook) ? 1e-3F : 2e-3F / static_cast<float>(1 << part.bits);
  for (int64_t i = 0; i < part.blocks * part.columns; ++i) {
    if (std::abs(part.scale(i % part.blocks, i / part.blocks)) >= least) return true;
  }
  return false;
}

}  // namespace

bool CodedWeights::can_pack(NodeView node) {
  const int64_t bits = node.integer("bits");
  const auto [least, most] = std::minmax({node.integer("block_size"), node.integer("K"), node.integer("N")});
  return (bits == 2 || bits == 4 || bits == 8) && node.input(kGroups) == kNoValue && least > 0 && most < 1 << 28 &&
         node.integer("block_size") * bits % 32 == 0;
}

bool CodedWeights::are_alike(NodeView first, NodeView second) {
  const auto is_same = [&](const char* name) { return first.integer(name) == second.integer(name); };
  return is_same("bits") && is_same("block_size") && is_same("K") &&
         first.input(kCodebook) == second.input(kCodebook) &&
         (first.input(kZeros) == kNoValue) == (second.input(kZeros) == kNoValue);
}

CodedWeights::CodedWeights(Builder& builder, std::span<const NodeView> nodes) {
  std::vector<Part> parts;
  for (const NodeView node : nodes) {
    ValueId& result = results_.emplace_back(node.output());
    parts.push_back({builder.graph(), node, node.input(kCodes), node.integer("N"), node.integer("K"),
                     sdk::absorb_channel_affine(builder.fusion(), result, {node.integer("N"), -1})});
    columns_ += parts.back().columns;
    suits_halves_ &= has_a_large_scale(parts.back());
  }
  const Table table{parts, pitch_for(columns_)};
  format_ = static_cast<int>(parts[0].bits) | (parts[0].has(kZeros) ? CODES_HAVE_ZEROS : 0) |
            (parts[0].has(kCodebook) ? CODES_HAVE_BOOK : 0);
  block_shift_ = std::countr_zero(static_cast<uint64_t>(table.block_size / 4));
  codes_ = pack_codes(builder, table);
  table_ = pack_table(builder, table);
  bias_ = pack_bias(builder, table);
}

bool CodedTable::can_pack(GraphView graph, NodeView node) {
  const ValueId codes = node.input(0);
  const int64_t bits = node.integer("bits");
  const int64_t block = node.integer("block_size");
  if (!graph.is_constant(codes) || graph.dtype(codes) != TENON_U8 || graph.rank(codes) != 2 ||
      !graph.is_constant(node.input(kScales)) || graph.dtype(node.input(kScales)) != TENON_F32 ||
      (node.input(kZeros) != kNoValue && !graph.is_constant(node.input(kZeros))) ||
      (bits != 2 && bits != 4 && bits != 8))
    return false;
  const int64_t width = graph.dims(codes)[1] * 8 / bits;
  const auto [least, most] = std::minmax({block, width, graph.dims(codes)[0]});
  return sdk::normalize_axis(node.integer("gather_axis"), 2) == 0 &&
         sdk::normalize_axis(node.integer("quantize_axis"), 2) == 1 && least > 0 && most < 1 << 28 &&
         width % block == 0 && block * bits % 32 == 0;
}

CodedTable::CodedTable(Builder& builder, NodeView node)
    : bits_(node.integer("bits")),
      rows_(builder.graph().dims(node.input(0))[0]),
      has_zeros_(node.input(kZeros) != kNoValue) {
  const int64_t width = builder.graph().dims(node.input(0))[1] * 8 / bits_;
  const Table table{{Part{builder.graph(), node, node.input(0), rows_, width}}, pitch_for(rows_)};
  words_ = width * bits_ / 32;
  blocks_ = ceil_div(width, table.block_size);
  codes_ = pack_codes(builder, table);
  table_ = pack_table(builder, table);
}

uint32_t CodedTable::shift_of(int64_t code) const {
  return packed_shift(static_cast<uint32_t>(code), static_cast<uint32_t>(bits_));
}

Tensor CodedTable::words(Frame& frame) const {
  return frame.constant(codes_).narrowed(0, 0, words_).narrowed(1, 0, rows_).moved(1, 0);
}

Tensor CodedTable::by_block(Frame& frame, int64_t part) const {
  const Tensor all = frame.constant(table_);
  const int64_t pitch = pitch_for(rows_);
  return {all.storage, all.type, kBookSize + part * pitch, Dims{rows_, blocks_}, Dims{1, (has_zeros_ ? 2 : 1) * pitch}};
}

}  // namespace tenon::gpu
