// MatMul and Gemm.
#include "dense_layer.hpp"
#include "op_table.hpp"
#include "tenon/sdk/arithmetic.hpp"

namespace tenon::cpu {
namespace {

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

struct Operands {
  Slot a;
  bool transpose_a;
  ValueId b;
  Weights weights;
  Epilogue epilogue;
};

class FloatProduct {
 public:
  FloatProduct(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        a_(op.transpose_a ? scratch.take<float>(frame.dims(op.a)) : frame.data<float>(op.a)),
        reserved_(op.weights.reserve(frame, scratch)),
        target_(op.epilogue.target(frame, scratch)) {}

  void run() const {
    Dims a = frame_.dims(op_.a);
    if (op_.transpose_a) {
      copy(frame_, frame_.view(op_.a), View{reinterpret_cast<std::byte*>(a_), TENON_F32, a, {1, a[0]}});
      std::swap(a[0], a[1]);
    }
    const DimsView b = frame_.dims(op_.b);
    const WeightShape shape = op_.weights.shape(frame_);
    // With one matrix on the right, the whole batch is one tall matrix on the left.
    if (shape.matrices == 1) a = {element_count(DimsView(a).first(a.size() - 1)), a.back()};
    const int64_t rows = rows_of(a);
    const Segment whole{0, shape.depth()};
    const LeftSide left{.batch = batch_loop(a, b, rows * shape.columns, rows * shape.depth()),
                        .rows = Loop(Dims{rows}, {Dims{1}, Dims{shape.depth()}}),
                        .a = a_,
                        .segments = {&whole, 1},
                        .fresh_per_row = shape.depth()};
    multiply(frame_, {left, shape, op_.weights.panels(frame_, reserved_), target_, shape.columns});
    op_.epilogue.finish(frame_, target_);
  }

 private:
  const Operands& op_;
  const Frame& frame_;
  float* a_;
  float* reserved_;
  Target target_;
};

void build_float_product(Builder& builder, NodeView node) {
  const bool is_gemm = node.op().ends_with("Gemm");
  const bool transpose_b = is_gemm && node.integer("transB") != 0;
  const DimsView b = builder.graph().dims(node.input(1));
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
  const Weights weights(builder, node.input(1), bias, std::move(factors), [=](DimsView dims) {
    return matrix_shape(dims, transpose_b, panel_width).in_bf16(rounds).keeping(dtype);
  });
  if (rounds) return builder.add_job<DenseLayer>(DenseLayer::Operands{a, weights, epilogue});
  builder.add_job<FloatProduct>(Operands{a, transpose_a, node.input(1), weights, epilogue});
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

void add_mat_mul_ops(OpTable& table) {
  table["MatMul"] = {13, no_half, build_mat_mul};
  table["Gemm"] = {13, check_gemm, build_float_product};
  table["tenon.NarrowMatMul"] = table["tenon.NarrowGemm"] = {1, check_narrow, build_float_product};
}

}  // namespace tenon::cpu
