#include <map>
#include <optional>

#include "base/cancel.hpp"
#include "graph/inference.hpp"
#include "graph/lowerings/parts.hpp"
#include "graph/passes.hpp"
#include "platform/file_store.hpp"
#include "resources/made_constants.hpp"

namespace tenon::core {
namespace {

// A matrix of (code - zero) * scale, all of them constants.
struct Quantized {
  Tensor codes;
  Tensor scales;
  Tensor zeros;  // may be absent

  // Along each axis, how many neighbours share a scale and a zero point. 0 for all.
  std::array<int64_t, 2> spans{};
  bool is_transposed = false;  // before it is read
  ValueId id = kNoValue;       // before that
};

// MatMulNBits' inputs, with a row of bytes for each output.
struct Coded {
  std::vector<ValueId> inputs;
  int64_t depth = 0;
  int64_t columns = 0;
  int64_t bits = 0;
  int64_t block = 0;
};

bool is_code(tenon_dtype dtype) { return sdk::is_integer(dtype) && sdk::dtype_bits(dtype) <= 8; }

// A signed code gets the offset that makes it unsigned.
unsigned flip_of(tenon_dtype dtype) { return sdk::is_signed(dtype) ? 1U << (sdk::dtype_bits(dtype) - 1) : 0; }

// Element (row, k) of the source is at row * steps[0] + k * steps[1]. `to` has rows of `row_bytes`, and is clear.
void pack_rows(const Tensor& source, std::array<int64_t, 2> counts, std::array<int64_t, 2> steps, std::byte* to,
               int64_t row_bytes) {
  constexpr int64_t kRowsTogether = 16;
  const int bits = sdk::dtype_bits(source.dtype);
  const unsigned flip = flip_of(source.dtype);
  for (int64_t top = 0; top < counts[0]; top += kRowsTogether) {
    throw_if_cancelled();
    const int64_t bottom = std::min(top + kRowsTogether, counts[0]);
    for (int64_t k = 0; k < counts[1]; ++k) {
      const int64_t bit = k * bits;
      for (int64_t row = top; row < bottom; ++row) {
        const unsigned code =
            (static_cast<unsigned>(source.data[row * steps[0] + k * steps[1]]) ^ flip) & ((1U << bits) - 1);
        to[row * row_bytes + (bit >> 3)] |= static_cast<std::byte>(code << (bit & 7));
      }
    }
  }
}

Tensor cleared_bytes(const Dims& dims) {
  Tensor tensor = Tensor::allocate(TENON_U8, dims);
  std::fill_n(tensor.data, tensor.bytes(), std::byte{0});
  return tensor;
}

class Recoder {
 public:
  explicit Recoder(Graph& graph) : graph_(graph), writers_(producers(graph)) {}

  std::optional<Node> replacement(const Node& node) {
    if (!node.problem.empty() || node.on_host || node.output() == kNoValue || value(node.output()).dtype != TENON_F32)
      return std::nullopt;
    if (node.op == "MatMul" || node.op == "Gemm") return product(node);
    if (node.op == "com.microsoft.MatMulBnb4") return bnb4_product(node);
    return node.op == "Gather" ? table(node) : std::nullopt;
  }

 private:
  const Value& value(ValueId id) const { return graph_.values[id]; }
  Tensor constant(ValueId id) const { return id != kNoValue ? value(id).constant : Tensor(); }

  const Node* writer(ValueId id, std::string_view op) const {
    const bool matches = id < writers_.size() && writers_[id] != kNoNode && graph_.nodes[writers_[id]].op == op;
    return matches ? &graph_.nodes[writers_[id]] : nullptr;
  }

  std::optional<Quantized> dequantized(const Node& node) const {
    Quantized found{constant(node.input(0)), constant(node.input(1)), constant(node.input(2))};
    if (found.codes.dims.size() != 2 || found.scales.dtype != TENON_F32 || (node.input(2) != kNoValue && !found.zeros))
      return std::nullopt;
    const int64_t count = sdk::element_count(found.scales.dims);
    if (found.zeros && sdk::element_count(found.zeros.dims) != count) return std::nullopt;
    if (count == 1 && found.scales.dims.size() < 2) return found;
    const size_t axis = sdk::normalize_axis(node.integer("axis"), 2);
    Dims expected{found.codes.dims[axis]};
    found.spans[axis] = 1;
    if (const int64_t block = node.integer("block_size"); block != 0) {
      if (block < 0 || block > INT32_MAX) return std::nullopt;
      found.spans = {1, 1};
      found.spans[axis] = block;
      expected = found.codes.dims;
      expected[axis] = sdk::ceil_div(expected[axis], block);
    }
    const bool fits = found.scales.dims == expected && (!found.zeros || found.zeros.dims == expected);
    return fits ? std::optional(found) : std::nullopt;
  }

  // A Cast of whole numbers, times one scale or a list of them.
  std::optional<Quantized> scaled(ValueId id) const {
    Quantized found{.scales = Tensor::scalar(TENON_F32, 1)};
    if (const Node* product = writer(id, "Mul")) {
      const size_t side = constant(product->input(0)) ? 0 : 1;
      found.scales = constant(product->input(side));
      id = product->input(1 - side);
    }
    const Node* cast = writer(id, "Cast");
    if (cast == nullptr || found.scales.dtype != TENON_F32 || found.scales.dims.size() > 2) return std::nullopt;
    found.codes = constant(cast->input(0));
    if (found.codes.dims.size() != 2) return std::nullopt;
    const Dims& dims = found.scales.dims;
    for (size_t i = 0; i < dims.size(); ++i) {
      const size_t axis = i + 2 - dims.size();
      if (dims[i] != 1 && dims[i] != found.codes.dims[axis]) return std::nullopt;
      found.spans[axis] = dims[i] != 1 ? 1 : 0;
    }
    return found;
  }

  std::optional<Quantized> quantized(ValueId id) const {
    const Node* turn = writer(id, "Transpose");
    if (turn != nullptr) id = turn->input(0);
    const Node* node = writer(id, "DequantizeLinear");
    std::optional<Quantized> found = node != nullptr ? dequantized(*node) : scaled(id);
    if (!found || !is_code(found->codes.dtype) || found->codes.bytes() == 0) return std::nullopt;
    found->is_transposed = turn != nullptr && sdk::permutation(turn->integers("perm"), 2)[0] == 1;
    found->id = id;
    return found;
  }

  // `axis` is the one whose elements lie together. Blocks must lie along it, and fill whole words.
  std::optional<Coded> recode(const Quantized& from, size_t axis) {
    const Dims& dims = from.codes.dims;
    const int64_t bits = sdk::dtype_bits(from.codes.dtype);
    const int64_t block = from.spans[axis] != 0 ? from.spans[axis] : sdk::round_up<int64_t>(dims[axis], 16);
    if (from.spans[1 - axis] > 1 || block % 8 != 0 || block * bits % 32 != 0 || block > 2 * dims[axis] + 256)
      return std::nullopt;
    const auto [entry, is_new] = done_.try_emplace({from.id, axis}, Coded{{}, dims[axis], dims[1 - axis], bits, block});
    Coded& coded = entry->second;
    if (!is_new) return coded;

    const int64_t blocks = sdk::ceil_div(coded.depth, block);
    const auto steps_in = [&](int64_t row_size) {
      return axis == 1 ? std::array<int64_t, 2>{row_size, 1} : std::array<int64_t, 2>{1, row_size};
    };
    const Tensor codes = cleared_bytes({coded.columns, blocks, block * bits / 8});
    pack_rows(from.codes, {coded.columns, coded.depth}, steps_in(dims[1]), codes.data, blocks * block * bits / 8);
    release_mapped_pages(from.codes.data, from.codes.bytes());

    std::array<int64_t, 2> steps = steps_in(from.spans[1] != 0 ? sdk::ceil_div(dims[1], from.spans[1]) : 1);
    if (from.spans[1 - axis] == 0) steps[0] = 0;
    if (from.spans[axis] == 0) steps[1] = 0;
    const Tensor scales = Tensor::allocate(TENON_F32, Dims{coded.columns, blocks});
    for (int64_t i = 0; i < coded.columns * blocks; ++i)
      std::memcpy(scales.data + 4 * i, from.scales.data + 4 * (i / blocks * steps[0] + i % blocks * steps[1]), 4);
    coded.inputs = {graph_.add_constant(file_.spill(codes), value(from.id).name),
                    graph_.add_constant(file_.spill(scales)), recode_zeros(from, {coded.columns, blocks}, steps)};
    return coded;
  }

  // They are left out if all are in the middle of the range.
  ValueId recode_zeros(const Quantized& from, std::array<int64_t, 2> counts, std::array<int64_t, 2> steps) {
    const int bits = sdk::dtype_bits(from.codes.dtype);
    const auto is_middle = [&](std::byte zero) {
      return (static_cast<unsigned>(zero) ^ flip_of(from.codes.dtype)) == 1U << (bits - 1);
    };
    if (from.zeros ? std::all_of(from.zeros.data, from.zeros.data + from.zeros.bytes(), is_middle) : is_middle({}))
      return kNoValue;
    const Tensor zeros = cleared_bytes({counts[0], sdk::ceil_div<int64_t>(counts[1] * bits, 8)});
    if (from.zeros) pack_rows(from.zeros, counts, steps, zeros.data, zeros.dims[1]);
    return graph_.add_constant(zeros);
  }

  static Node product_of(const Node& node, const Coded& coded, ValueId bias, ValueId codebook = kNoValue) {
    return {"com.microsoft.MatMulNBits",
            node.name,
            {node.input(0), coded.inputs[0], coded.inputs[1], coded.inputs[2], kNoValue, bias, codebook},
            node.outputs,
            {Attribute::of_integer("K", coded.depth), Attribute::of_integer("N", coded.columns),
             Attribute::of_integer("bits", coded.bits), Attribute::of_integer("block_size", coded.block)}};
  }

  std::optional<Node> product(const Node& node) {
    const std::optional<Quantized> weights = quantized(node.input(1));
    if (!weights) return std::nullopt;
    // With bytes on both sides it is a product of integers.
    if (writer(node.input(0), "DequantizeLinear") != nullptr && sdk::dtype_bits(weights->codes.dtype) == 8 &&
        std::ranges::max(weights->spans) <= 1)
      return std::nullopt;
    const bool is_gemm = node.op == "Gemm";
    const size_t axis = weights->is_transposed != (is_gemm && node.integer("transB") != 0) ? 1 : 0;
    const ValueId bias = node.input(2);
    if (is_gemm && (node.integer("transA") != 0 || node.real("alpha") != 1)) return std::nullopt;
    if (bias != kNoValue && (node.real("beta") != 1 || value(bias).dims != Dims{weights->codes.dims[1 - axis]}))
      return std::nullopt;
    const std::optional<Coded> coded = recode(*weights, axis);
    return coded ? std::optional(product_of(node, *coded, bias)) : std::nullopt;
  }

  std::optional<Node> table(const Node& node) {
    const std::optional<Quantized> rows = quantized(node.input(0));
    if (!rows || rows->is_transposed || sdk::normalize_axis(node.integer("axis"), 2) != 0 ||
        rows->codes.dims[1] % (rows->spans[1] != 0 ? rows->spans[1] : 16) != 0)
      return std::nullopt;
    const std::optional<Coded> coded = recode(*rows, 1);
    if (!coded) return std::nullopt;
    Tensor bytes = constant(coded->inputs[0]);
    bytes.dims = {coded->columns, coded->depth * coded->bits / 8};
    return Node{"com.microsoft.GatherBlockQuantized",
                node.name,
                {graph_.add_constant(bytes), node.input(1), coded->inputs[1], coded->inputs[2]},
                node.outputs,
                {Attribute::of_integer("bits", coded->bits), Attribute::of_integer("block_size", coded->block)}};
  }

  std::optional<Node> bnb4_product(const Node& node) {
    Coded coded{{}, node.integer("K"), node.integer("N"), 4, node.integer("block_size")};
    const Tensor given = constant(node.input(1));
    const Tensor scales = constant(node.input(2));
    if (!given || !scales || node.integer("transB") == 0 || std::min({coded.depth, coded.columns, coded.block}) < 1 ||
        coded.block % 8 != 0 || coded.depth % coded.block != 0)
      return std::nullopt;
    const Dims dims{coded.columns, coded.depth / coded.block, coded.block / 2};
    if (sdk::element_count(given.dims) != sdk::element_count(dims) ||
        sdk::element_count(scales.dims) != dims[0] * dims[1])
      return std::nullopt;
    const Tensor codes = Tensor::allocate(TENON_U8, dims);
    std::transform(given.data, given.data + given.bytes(), codes.data,
                   [](std::byte two) { return two >> 4 | two << 4; });
    release_mapped_pages(given.data, given.bytes());
    coded.inputs = {graph_.add_constant(file_.spill(codes), value(node.input(1)).name), node.input(2), kNoValue};
    const std::span<const float> codebook = lowerings::bnb4_codebook(node.integer("quant_type"));
    return product_of(node, coded, kNoValue,
                      graph_.add_constant(Tensor::copy_of(TENON_F32, Dims{16}, codebook.data())));
  }

  Graph& graph_;
  std::vector<size_t> writers_;
  std::map<std::pair<ValueId, size_t>, Coded> done_;
  SpillFile file_;
};

}  // namespace

void keep_weights_coded(Graph& graph) {
  Recoder recoder(graph);
  for (Node& node : graph.nodes) {
    std::optional<Node> coded = recoder.replacement(node);
    if (!coded) continue;
    coded->spelled_as = node.schema->name;
    infer_static(*coded, graph.values);
    node = std::move(*coded);
  }
}

}  // namespace tenon::core
