// GatherBlockQuantized. Its table lies as the weights of MatMulNBits do, so a model that ties its embeddings to its
// last layer has them on the device once.
#include "kernels/folds.hpp"
#include "ops/coded_weights.hpp"
#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

// The result is computed as [indexes, blocks, words of a block, codes of a word].
Tensor record_coded_gather(Frame& frame, NodeView node, const CodedTable& table) {
  const Tensor given = frame.get(node.input(1));
  const Tensor indexes = reshape(frame, given, Dims{given.count(), 1, 1});
  const int64_t codes_in_a_word = 32 / table.bits();
  const Dims dims{given.count(), table.blocks(), table.words_in_a_block(), codes_in_a_word};
  const auto picked = [&](const Tensor& rows, int64_t columns) {
    return reshape(frame, gather_along(frame, rows, 0, indexes), Dims{dims[0], dims[1], columns, 1});
  };
  std::vector<uint32_t> shifts;
  for (int64_t i = 0; i < codes_in_a_word; ++i) shifts.push_back(table.shift_of(i));
  const Operand zeros =
      table.has_zeros() ? Operand(picked(table.zeros(frame), 1)) : Operand(static_cast<float>(1 << (table.bits() - 1)));
  const Tensor words = picked(table.words(frame), dims[2]);
  const Tensor scales = picked(table.scales(frame), 1);
  const Tensor result =
      Chain(frame, dims)
          .then(OP_SHIFT_RIGHT, TENON_U32, words, frame.table(TENON_U32, Dims{codes_in_a_word}, shifts.data()))
          .then(OP_AND, TENON_U32, {}, Operand::whole((1 << table.bits()) - 1))
          .then(OP_TO_F32, TENON_U32, {})
          .then(OP_SUB, TENON_F32, {}, zeros)
          .then(OP_MUL, TENON_F32, {}, scales)
          .finish(frame.type_for(node.output(), true));
  return reshape(frame, result, frame.dims(node.output()));
}

void build_coded_gather(Builder& builder, NodeView node) {
  builder.read(node.input(1));
  builder.compute(node.output(), [node, table = CodedTable(builder, node)](Frame& frame) {
    return record_coded_gather(frame, node, table);
  });
}

std::string check_coded_gather(GraphView graph, NodeView node) {
  return CodedTable::can_pack(graph, node) ? "" : "only a constant table with rows of whole blocks has a kernel";
}

}  // namespace

void add_coded_gather_ops(OpTable& table) {
  table["com.microsoft.GatherBlockQuantized"] = {1, check_coded_gather, build_coded_gather};
}

}  // namespace tenon::gpu
