#include "chain.hpp"

namespace tenon::gpu {
namespace {

constexpr size_t kMostInputs = 4;

bool is_input(const Operand& operand) {
  return operand.kind == Operand::Kind::kTensor || operand.kind == Operand::Kind::kPosition;
}

// Those that scalar.kernel has only with LONG_OPS.
bool is_long_op(int32_t instruction) {
  const int op = instruction & 63;
  if (op >= OP_DIV && op <= OP_MODULO) return (instruction >> 6 & 3) != TYPE_F32;
  return std::ranges::count(std::array{OP_POW, OP_LOG, OP_SIN, OP_COS, OP_ATAN, OP_EXPM1, OP_LOG1P, OP_RANDOM}, op) !=
         0;
}

}  // namespace

std::optional<int> type_code(tenon_dtype dtype) {
  if (dtype == TENON_F32) return TYPE_F32;
  if (dtype == TENON_I64 || dtype == TENON_U64) return TYPE_I64;
  if (dtype == TENON_U32) return TYPE_U32;
  if (dtype == TENON_I32 || (sdk::dtype_size(dtype) < 4 && !sdk::is_float(dtype))) return TYPE_I32;
  return std::nullopt;
}

Operand Operand::whole(int64_t number) {
  Operand operand;
  operand.kind = Kind::kLiteral;
  operand.bits = number;
  return operand;
}

Operand Operand::element(tenon_dtype dtype, const void* data) {
  std::array<int32_t, 2> words{};
  to_device_form(dtype, 1, data, reinterpret_cast<std::byte*>(words.data()));
  return whole(std::bit_cast<int64_t>(words));
}

Operand Operand::position(DimsView dims, DimsView strides) {
  Operand operand(Tensor{kNoStorage, TENON_I64, 0, dims, strides});
  operand.kind = Kind::kPosition;
  return operand;
}

int Chain::source_of(const Operand& operand, size_t& literals) {
  if (operand.kind == Operand::Kind::kLast) return FROM_LAST;
  if (operand.kind == Operand::Kind::kLiteral && literals < 2) {
    literals_.at(2 * instructions_.size() + literals) = operand.bits;
    return FROM_LITERAL + static_cast<int>(literals++);
  }
  inputs_.push_back(is_input(operand) ? operand : Operand(recorder_.table(TENON_I64, {}, &operand.bits)));
  return FROM_INPUT + static_cast<int>(inputs_.size()) - 1;
}

Chain& Chain::then(int op, tenon_dtype type, const Operand& a, const Operand& b, const Operand& c) {
  std::array<Operand, 3> operands{a, b, c};
  const auto added = static_cast<size_t>(std::ranges::count_if(operands, is_input));
  if (instructions_.size() == MOST_INSTRUCTIONS || inputs_.size() + added > kMostInputs) {
    // Two words hold a value of any type. The new chain reads them as its first input, which is also its first `last`.
    const Tensor so_far = finish(words_of(type) == 2 || op == OP_WHERE ? TENON_I64 : type);
    inputs_ = {so_far};
    instructions_.clear();
    may_fail_ = false;
  }
  const int code = type_code(type).value_or(TYPE_I32);
  int32_t instruction = op | code << 6;
  size_t literals = 0;
  for (size_t i = 0; i < operands.size(); ++i) instruction |= source_of(operands.at(i), literals) << (8 + 3 * i);
  instructions_.push_back(instruction);
  may_fail_ |= code != TYPE_F32 && op >= OP_DIV && op <= OP_MODULO;
  return *this;
}

Chain& Chain::then(const Activation& activation, const Operand& x) {
  if (activation.op == OP_COPY && x.kind == Operand::Kind::kLast) return *this;
  return then(activation.op, TENON_F32, x, activation.alpha, activation.beta);
}

Tensor Chain::finish(tenon_dtype dtype) {
  const auto* model = std::ranges::find_if(inputs_, [&](const Operand& input) {
    return input.kind == Operand::Kind::kTensor && input.tensor.dims == dims_;
  });
  Tensor result = recorder_.allocate(dtype, dims_, model != inputs_.end() ? model->tensor.memory_order() : Dims());
  finish_into(result);
  return result;
}

void Chain::finish_into(const Tensor& result) {
  if (result.count() == 0) return;
  const bool only_copies = instructions_.size() == 1 && (instructions_[0] & 63) == OP_COPY && inputs_.size() == 1;
  const bool has_long_op = std::ranges::any_of(instructions_, is_long_op);
  Launch launch(variant(only_copies ? "copy" : has_long_op ? "chain_with_long_ops" : "chain"));
  std::array<Track, kMostInputs> tracks;
  int32_t forms = words_of(result.dtype) << (2 * kMostInputs);
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const Tensor& tensor = inputs_[i].tensor;
    tracks.at(i) = tensor.broadcast_to(dims_);
    launch.inputs.at(i) = tensor.storage;
    forms |= (inputs_[i].kind == Operand::Kind::kPosition ? 3 : words_of(tensor.dtype)) << (2 * i);
  }
  launch.walk(dims_, {result, tracks[0], tracks[1], tracks[2], tracks[3]});
  launch.kernel.constants[2] = forms;
  if (!only_copies) std::ranges::copy(instructions_, launch.kernel.constants.begin() + 3);
  std::memcpy(&launch.parameters[OWN], literals_.data(), sizeof(literals_));
  launch.result = result.storage;
  launch.may_fail = may_fail_;
  launch.cover_elements(kFlopsPerAccess * static_cast<double>(inputs_.size() + instructions_.size()));
  recorder_.launch(launch);
}

void copy(Recorder& recorder, const Operand& from, const Tensor& to) {
  Chain(recorder, to.dims).then(OP_COPY, TENON_I32, from).finish_into(to);
}

Tensor reshape(Recorder& recorder, const Tensor& tensor, DimsView dims) {
  if (const std::optional<Tensor> view = tensor.viewed_as(dims)) return *view;
  const Tensor dense = recorder.allocate(tensor.dtype, tensor.dims);
  copy(recorder, tensor, dense);
  return dense.viewed_as(dims).value();
}

Tensor in_vectors(Recorder& recorder, const Tensor& tensor, size_t padded_axes) {
  Dims padded = tensor.dims;
  bool fits = tensor.offset % 4 == 0 && tensor.strides.back() == 1;
  for (size_t i = 0; i < tensor.rank(); ++i) {
    if (i + padded_axes >= tensor.rank()) padded[i] = sdk::round_up<int64_t>(padded[i], 4);
    if (i + 1 < tensor.rank() && tensor.dims[i] != 1) fits &= tensor.strides[i] % 4 == 0;
  }
  if (fits && padded == tensor.dims) return tensor;
  Tensor result = recorder.allocate(tensor.dtype, padded);
  if (padded != tensor.dims) copy(recorder, 0.0F, result);
  result.dims = tensor.dims;
  copy(recorder, tensor, result);
  return result;
}

}  // namespace tenon::gpu
