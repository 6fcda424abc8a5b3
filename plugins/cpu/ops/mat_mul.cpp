// MatMul and Gemm.
#include "dense_layer.hpp"
#include "op_table.hpp"
#include "patterns.hpp"
#include "tenon/sdk/arithmetic.hpp"

namespace tenon::cpu {
namespace {

// For so few rows a matrix that a run computes isn't worth packing.
constexpr int64_t kMostUnpackedRows = 6;
constexpr int64_t kUnpackedColumns = 512;  // in one item

DimsView batch_of(DimsView dims) { return dims.first(dims.size() > 2 ? dims.size() - 2 : 0); }

// A vector counts as a row on the left, and as a column on the right.
int64_t rows_of(DimsView a) { return a.size() > 1 ? a[a.size() - 2] : 1; }
int64_t columns_of(DimsView b) { return b.size() > 1 ? b.back() : 1; }

// Its operands are offsets in the result and in A, and the number of B's matrix.
Loop batch_loop(DimsView a, DimsView b, int64_t result_size, int64_t a_size) {
  const Dims batch = sdk::broadcast_shape(batch_of(a), batch_of(b));
  const auto steps = [&](DimsView dims, int64_t size) {
    Dims strides = sdk::broadcast_strides(dims, sdk::dense_strides(dims), batch.size());
    for (int64_t& stride : strides) stride *= size;
    return strides;
  };
  return {batch, {steps(batch, result_size), steps(batch_of(a), a_size), steps(batch_of(b), 1)}};
}

struct MatMulOperands {
  Slot a;
  bool transpose_a;
  ValueId b;
  Weights weights;
  Epilogue epilogue;
};

class FloatProduct {
 public:
  FloatProduct(const MatMulOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        a_(op.transpose_a ? scratch.take<float>(frame.dims(op.a)) : frame.data<float>(op.a)),
        reserved_(packs() ? op.weights.reserve(frame, scratch) : nullptr),
        target_(op.epilogue.target(frame, scratch)) {}

  void run() const {
    Dims a = frame_.dims(op_.a);
    if (op_.transpose_a)
      copy(frame_, frame_.view(op_.a), View{reinterpret_cast<std::byte*>(a_), TENON_F32, a, {1, a[0]}});
    const DimsView b = frame_.dims(op_.b);
    const WeightShape shape = op_.weights.shape(frame_);
    a = left_dims();
    const int64_t rows = rows_of(a);
    const Segment whole{0, shape.depth()};
    const LeftSide left{.batch = batch_loop(a, b, rows * shape.columns, rows * shape.depth()),
                        .rows = Loop(Dims{rows}, {Dims{1}, Dims{shape.depth()}}),
                        .a = a_,
                        .segments = {&whole, 1},
                        .fresh_per_row = shape.depth()};
    if (packs()) {
      multiply(frame_, {left, shape, op_.weights.panels(frame_, reserved_), target_, shape.columns});
    } else {
      multiply_unpacked(left.batch, rows, shape);
    }
    op_.epilogue.finish(frame_, target_);
  }

 private:
  // With one matrix on the right, the whole batch is one tall matrix on the left.
  Dims left_dims() const {
    Dims a = frame_.dims(op_.a);
    if (op_.transpose_a) std::swap(a[0], a[1]);
    if (element_count(batch_of(frame_.dims(op_.b))) != 1) return a;
    return {element_count(DimsView(a).first(a.size() - 1)), a.back()};
  }

  bool packs() const { return !op_.weights.as_given() || rows_of(left_dims()) > kMostUnpackedRows; }

  // The kernels of attention read a matrix whose columns are dense, as keys are, or whose rows are, as values are.
  void multiply_unpacked(const Loop& batch, int64_t rows, const WeightShape& shape) const {
    const Kernels& kernels = frame_.kernels();
    const int64_t depth = shape.depth();
    const int64_t pieces = ceil_div(shape.columns, kUnpackedColumns);
    const auto cost = static_cast<double>((rows + 2) * depth * std::min(shape.columns, kUnpackedColumns)) / 8;
    frame_.parallel_for(batch.count() * pieces, cost, [&](int64_t begin, int64_t end, int64_t) {
      for (int64_t item = begin; item < end; ++item) {
        const Offsets at = batch.at(item / pieces);
        const int64_t first = item % pieces * kUnpackedColumns;
        const int64_t width = std::min(kUnpackedColumns, shape.columns - first);
        const float* a = a_ + at[1];
        const float* b =
            frame_.data<float>(op_.weights.as_given()) + at[2] * depth * shape.columns + first * shape.column_stride;
        float* y = target_.data + at[0] + first;
        if (shape.channel_stride == 1) {
          kernels.score_keys({b, width, depth, depth}, a, rows, y, shape.columns);
        } else {
          for (int64_t row = 0, together = pieces == 1 ? rows : 1; row < rows; row += together)
            kernels.mix_values({b, depth, width, shape.channel_stride}, a + row * depth, together, depth,
                               y + row * shape.columns);
        }
        for (int64_t row = 0; row < rows; ++row) finish_unpacked(at[0] + row * shape.columns + first, width);
      }
    });
  }

  void finish_unpacked(int64_t offset, int64_t count) const {
    float* y = target_.data + offset;
    if (target_.residual != nullptr)
      frame_.kernels().arithmetic(Arithmetic::kAdd, {y, 1}, {target_.residual + offset, 1}, y, {1, count});
    if (target_.activation.kind != Activation::Kind::kNone) frame_.kernels().activate(target_.activation, y, y, count);
  }

  const MatMulOperands& op_;
  const Frame& frame_;
  float* a_;
  float* reserved_;
  Target target_;
};

// `right` stands for the node's second input.
void build_product_with(Builder& builder, NodeView node, ValueId right, bool transpose_b) {
  const bool is_gemm = node.op().ends_with("Gemm");
  const DimsView b = builder.graph().dims(right);
  const int64_t columns = b.size() < 2 ? sdk::kUnknown : b[b.size() - (transpose_b ? 2 : 1)];
  const int64_t panel_width = builder.context().kernels().panel_width;
  WeightFactors factors;
  if (is_gemm) factors = {node.real("alpha"), node.real("beta")};
  const ValueId bias = factors.bias != 0 ? node.input(2) : kNoValue;

  const bool transpose_a = is_gemm && node.integer("transA") != 0;
  const bool rounds = !transpose_a && b.size() == 2 && Weights::may_round(builder, node, bias);
  const tenon_dtype dtype = builder.graph().dtype(node.input(1));

  const Slot a = builder.read(node.input(0));
  const Epilogue epilogue(builder, node.output(), Layout::kPlain, {columns, -1}, true, factors.affine);
  const Weights weights(builder, right, bias, std::move(factors), [=](DimsView dims) {
    return matrix_shape(dims, transpose_b, panel_width).in_bf16(rounds).keeping(dtype);
  });
  if (rounds) return builder.add_job<DenseLayer>(DenseLayer::Operands{a, weights, epilogue});
  builder.add_job<FloatProduct>(MatMulOperands{a, transpose_a, right, weights, epilogue});
}

void build_float_product(Builder& builder, NodeView node) {
  build_product_with(builder, node, node.input(1), node.op().ends_with("Gemm") && node.integer("transB") != 0);
}

template <class T>
void plain_product(const Frame& frame, Slot a, Slot b, Slot y) {
  const int64_t rows = rows_of(frame.dims(a));
  const int64_t depth = frame.dims(a).back();
  const int64_t columns = columns_of(frame.dims(b));
  const Loop batch = batch_loop(frame.dims(a), frame.dims(b), rows * columns, rows * depth);
  frame.parallel_for(batch.count() * rows, static_cast<double>(depth * columns),
                     [&](int64_t begin, int64_t end, int64_t) {
                       for (int64_t item = begin; item < end; ++item) {
                         const Offsets at = batch.at(item / rows);
                         const T* left = frame.data<T>(a) + at[1] + item % rows * depth;
                         const T* right = frame.data<T>(b) + at[2] * depth * columns;
                         T* sums = frame.data<T>(y) + item * columns;
                         std::fill_n(sums, columns, T{0});
                         for (int64_t k = 0; k < depth; ++k, right += columns) {
                           for (int64_t n = 0; n < columns; ++n)
                             sums[n] = sdk::scalar::add(sums[n], sdk::scalar::multiply(left[k], right[n]));
                         }
                       }
                     });
}

void build_mat_mul(Builder& builder, NodeView node) {
  const tenon_dtype dtype = builder.graph().dtype(node.output());
  if (dtype == TENON_F32) return build_float_product(builder, node);
  // Integers wrap around, so their sign makes no difference.
  auto* product = sdk::dtype_size(dtype) == 4 ? plain_product<uint32_t> : plain_product<uint64_t>;
  if (dtype == TENON_F64) product = plain_product<double>;
  const Slot a = builder.read(node.input(0));
  const Slot b = builder.read(node.input(1));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) { product(frame, a, b, y); });
}

std::string check_gemm(GraphView graph, NodeView node) {
  const ValueId c = node.input(2);
  const bool is_bias = c == kNoValue || (graph.rank(c) != sdk::kUnknown && rows_of(graph.dims(c)) == 1);
  return is_bias ? only_f32(graph, node) : "C may differ from row to row";
}

std::string check_narrow(GraphView graph, NodeView node) {
  const std::string why = only_constant_weights(graph, node);
  return why.empty() ? check_gemm(graph, node) : why;
}

}  // namespace

std::optional<Match> match_transpose_into_product(const sdk::Fusion& fusion, NodeView last) {
  if (last.op() != "MatMul" || fusion.graph().dtype(last.output()) != TENON_F32) return std::nullopt;
  const std::optional<NodeView> transpose = fusion.writer(last.input(1), "Transpose");
  if (!transpose) return std::nullopt;
  const ValueId source = transpose->input(0);
  const int64_t rank = fusion.graph().rank(source);
  if (rank < 2) return std::nullopt;
  auto order = sdk::permutation(transpose->integers("perm"), static_cast<size_t>(rank));
  std::swap(order[order.size() - 2], order.back());
  if (!std::ranges::is_sorted(order)) return std::nullopt;
  return Match{{last.input(0), source}, [=](Builder& builder) { build_product_with(builder, last, source, true); }};
}

void add_mat_mul_ops(OpTable& table) {
  table["MatMul"] = {13, no_half, build_mat_mul};
  table["Gemm"] = {13, check_gemm, build_float_product};
  table["tenon.NarrowMatMul"] = table["tenon.NarrowGemm"] = {1, check_narrow, build_float_product};
}

}  // namespace tenon::cpu
