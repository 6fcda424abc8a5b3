#include "kernels/chain.hpp"

#include "kernels/fours.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/chain.h"
TENON_KERNEL_INTERFACE(ChainKernel, CHAIN_BINDINGS, CHAIN_CONSTANTS, ChainParameters);

using Kind = Operand::Kind;

constexpr size_t kMostInputs = 4;

bool is_same_input(const Operand& a, const Operand& b) {
  const auto key = [](const Tensor& x) { return std::tie(x.storage, x.type, x.offset, x.dims, x.strides); };
  return key(a.tensor) == key(b.tensor);
}

bool divides_wholes(int op, int type) { return op >= OP_DIV && op <= OP_MODULO && type != TYPE_F32; }

// Those that scalar.kernel has only with LONG_OPS.
bool is_long_op(int op, int type) {
  constexpr std::array kLong{OP_POW, OP_LOG, OP_SIN, OP_COS, OP_ATAN, OP_EXPM1, OP_LOG1P, OP_RANDOM};
  return divides_wholes(op, type) || std::ranges::count(kLong, op) != 0;
}

// A type that holds all of an op's result.
tenon_dtype result_dtype(int op, int type) {
  if (op == OP_WHERE || op == OP_TO_I64 || type == TYPE_I64) return TENON_I64;
  return type == TYPE_F32 && (op < OP_LESS || op == OP_PRELU) ? TENON_F32 : TENON_I32;
}

}  // namespace

std::optional<int> type_code(tenon_dtype dtype) {
  if (dtype == TENON_F32) return TYPE_F32;
  if (dtype == TENON_I64 || dtype == TENON_U64) return TYPE_I64;
  if (dtype == TENON_U32) return TYPE_U32;
  if (dtype == TENON_I32 || (sdk::dtype_size(dtype) < 4 && !sdk::is_float(dtype))) return TYPE_I32;
  return std::nullopt;
}

Operand Operand::element(tenon_dtype dtype, const void* data) {
  if (dtype == TENON_BOOL || (sdk::is_integer(dtype) && sdk::dtype_size(dtype) < 4))
    return whole(sdk::load_as<int64_t>(dtype, data, 0));
  int64_t bits = 0;
  std::memcpy(&bits, data, sdk::dtype_size(dtype));
  return whole(bits);
}

Operand Operand::position(DimsView dims, DimsView strides) {
  Operand operand(Tensor{kNoStorage, TENON_I64, 0, dims, strides});
  operand.kind = Kind::kPosition;
  return operand;
}

Operand Chain::resolved(const Operand& operand) const {
  if (operand.kind != Kind::kInstruction) return operand;
  const Tensor& stored = instructions_[static_cast<size_t>(operand.bits)].stored;
  return stored ? stored : operand;
}

void Chain::collect(const Operand& operand, Part& part) const {
  const Operand own = resolved(operand);
  if (own.tensor && std::ranges::none_of(part.inputs, [&](const Operand& each) { return is_same_input(each, own); }))
    part.inputs.push_back(own);
  const auto index = static_cast<size_t>(own.bits);
  if (own.kind != Kind::kInstruction || std::ranges::count(part.instructions, index) != 0) return;
  for (const Operand& each : instructions_[index].operands) collect(each, part);
  part.instructions.push_back(index);
}

// Until it fits one kernel, the largest of its operands gets a kernel of its own.
Chain::Part Chain::fitted(Operand result) {
  if (result.kind == Kind::kLiteral) result = recorder_.table(TENON_I64, {}, &result.bits);
  for (;;) {
    Part part;
    collect(result, part);
    if (part.instructions.size() <= MOST_INSTRUCTIONS && part.inputs.size() <= kMostInputs) return part;
    const Operand largest =
        std::ranges::max(instructions_[part.instructions.back()].operands, {}, [&](const Operand& each) {
          Part own;
          collect(each, own);
          return own.instructions.size();
        });
    Instruction& instruction = instructions_[static_cast<size_t>(largest.bits)];
    instruction.stored = compute(largest, result_dtype(instruction.op, instruction.type), instruction.dims, 0);
  }
}

Chain& Chain::then(int op, tenon_dtype type, const Operand& a, const Operand& b, const Operand& c) {
  Instruction instruction{op, type_code(type).value_or(TYPE_I32), {a, b, c}};
  size_t literals = 0;
  for (Operand& operand : instruction.operands) {
    if (operand.kind == Kind::kLast) operand = last_;
    if (operand.kind == Kind::kLiteral && ++literals > 2) operand = recorder_.table(TENON_I64, {}, &operand.bits);
    const bool is_computed = operand.kind == Kind::kInstruction;
    instruction.dims = sdk::broadcast_shape(
        instruction.dims, is_computed ? instructions_[static_cast<size_t>(operand.bits)].dims : operand.tensor.dims);
  }
  if (op == OP_COPY) {
    last_ = instruction.operands[0];
    return *this;
  }
  last_ = {Kind::kInstruction, std::ssize(instructions_)};
  instructions_.push_back(std::move(instruction));
  fitted(last_);
  return *this;
}

Chain& Chain::then(const Activation& activation, const Operand& x) {
  return then(activation.op, TENON_F32, x, activation.alpha, activation.beta);
}

bool Chain::reads_halves() const {
  Part part;
  collect(last_, part);
  return std::ranges::any_of(part.inputs, [&](const Operand& input) {
    return input.tensor.type.is_half && input.tensor.count() == element_count(dims_);
  });
}

Tensor Chain::compute(const Operand& result, ElementType type, DimsView dims, int flags) {
  const Part part = fitted(result);
  const auto model = std::ranges::find_if(part.inputs, [&](const Operand& input) {
    return input.kind == Kind::kTensor && std::ranges::equal(input.tensor.dims, dims);
  });
  Tensor tensor = recorder_.allocate(type, dims, model != part.inputs.end() ? model->tensor.memory_order() : Dims());
  launch(part, tensor, flags);
  return tensor;
}

std::optional<size_t> Chain::axis_for_vectors(const Part& part, const Tensor& result) const {
  const std::optional<size_t> axis = axis_of_fours(result);
  const auto has_op = [&](size_t index) {
    const Instruction& each = instructions_[index];
    return each.type == TYPE_F32 && (each.op <= OP_LAST_ACTIVATION || IS_BASIC_OP(each.op));
  };
  const auto can_read = [&](const Operand& input) {
    return suits_fours(input.tensor.broadcast_to(result.dims), *axis);
  };
  return axis && std::ranges::all_of(part.instructions, has_op) && std::ranges::all_of(part.inputs, can_read)
             ? axis
             : std::nullopt;
}

void Chain::launch(const Part& part, const Tensor& result, int flags) {
  if (result.count() == 0) return;
  const std::optional<size_t> axis = axis_for_vectors(part, result);
  Launch<ChainKernel> launch(axis ? "chain_vectors" : part.instructions.empty() ? "copy" : "chain");
  auto& constants = launch.constants;
  std::array<Tensor, kMostInputs> inputs;
  const std::array formats{&constants.a_format, &constants.b_format, &constants.c_format, &constants.d_format};
  for (size_t i = 0; i < part.inputs.size(); ++i) {
    const Tensor input = part.inputs[i].tensor.broadcast_to(result.dims);
    inputs.at(i) = in_fours(input, axis);
    *formats.at(i) = part.inputs[i].kind == Kind::kPosition ? FORMAT_POSITION
                     : axis                                 ? format_in_fours(input, axis)
                                                            : format_of(input);
  }
  constants.result_format = format_of(result) | flags;
  constants.instruction_count = std::ssize(part.instructions);
  const std::array codes{&constants.code0, &constants.code1, &constants.code2, &constants.code3,
                         &constants.code4, &constants.code5, &constants.code6, &constants.code7};
  for (size_t i = 0; i < part.instructions.size(); ++i) {
    const Instruction& instruction = instructions_[part.instructions[i]];
    std::array<int64_t, 2> literals{};
    size_t literal_count = 0;
    int64_t code = instruction.op | instruction.type << 6;
    for (int shift = 8; const Operand& given : instruction.operands) {
      const Operand operand = resolved(given);
      int64_t source = 0;
      if (operand.kind == Kind::kLiteral) {
        source = FROM_LITERAL + static_cast<int64_t>(literal_count);
        literals.at(literal_count++) = operand.bits;
      } else if (operand.kind == Kind::kInstruction) {
        source = FROM_INSTRUCTION +
                 (std::ranges::find(part.instructions, static_cast<size_t>(operand.bits)) - part.instructions.begin());
      } else if (operand.tensor) {
        const auto is_it = [&](const Operand& each) { return is_same_input(each, operand); };
        source = FROM_INPUT + (std::ranges::find_if(part.inputs, is_it) - part.inputs.begin());
      }
      code |= source << shift;
      shift += 4;
    }
    *codes.at(i) = code;
    launch.parameters.literals[i] = std::bit_cast<Literals>(literals);
    launch.may_report |= divides_wholes(instruction.op, instruction.type);
    if (is_long_op(instruction.op, instruction.type)) launch.variant = "chain_with_long_ops";
  }
  const Tensor to = in_fours(result, axis);
  launch.bindings = {inputs[0], inputs[1], inputs[2], inputs[3], result};
  launch.walk(to.dims, {to, inputs[0], inputs[1], inputs[2], inputs[3]});
  launch.cover_walk(kFlopsPerAccess *
                    static_cast<double>((axis ? 4 : 1) * (1 + part.inputs.size() + part.instructions.size())));
  recorder_.launch(launch);
}

void copy(Recorder& recorder, const Operand& from, const Tensor& to) {
  Chain(recorder, to.dims).then(OP_COPY, TENON_I32, from).finish_into(to);
}

Tensor dense_copy(Recorder& recorder, const Tensor& tensor, ElementType type) {
  Tensor dense = recorder.allocate(type, tensor.dims);
  copy(recorder, tensor, dense);
  return dense;
}

Tensor reshape(Recorder& recorder, const Tensor& tensor, DimsView dims) {
  if (const std::optional<Tensor> view = tensor.viewed_as(dims)) return *view;
  return dense_copy(recorder, tensor, tensor.type).viewed_as(dims).value();
}

}  // namespace tenon::gpu
