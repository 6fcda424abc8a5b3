#include "gpu_device.hpp"

#include "device/buffers.hpp"
#include "ops/op_table.hpp"
#include "plan/execution.hpp"
#include "tenon/sdk/report.hpp"

namespace tenon::gpu {
namespace {

class GpuDevice final : public sdk::Device {
 public:
  GpuDevice(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services, OpenDriver open)
      : gpu_(adapter, args, services, std::move(open)) {
    for (const auto add :
         {add_attention_ops, add_coded_gather_ops, add_coded_mat_mul_ops, add_complex_ops, add_convolution_ops,
          add_elementwise_ops, add_generation_ops, add_group_query_attention_ops, add_indexing_ops, add_mat_mul_ops,
          add_movement_ops, add_normalization_ops, add_recurrent_ops, add_reduction_ops, add_resize_ops}) {
      add(table_);
    }
    std::erase_if(table_, [&](const auto& each) {
      return each.second.binding_count > gpu_.limits().binding_count ||
             (each.first.starts_with("tenon.Narrow") && !gpu_.options().allows_halves);
    });
  }

  std::string why_not(GraphView graph, NodeView node) const override {
    const auto op = table_.find(node.full_op());
    if (op == table_.end()) return "there is no kernel for this op";
    if (op->second.version != node.version() && op->second.later_version != node.version())
      return sdk::concat("version ", node.version(), " is not supported");
    for (const std::span<const ValueId> values : {node.inputs(), node.outputs()}) {
      for (const ValueId value : values) {
        if (value != kNoValue && sdk::dtype_size(graph.dtype(value)) > 8)
          return sdk::concat(sdk::dtype_name(graph.dtype(value)), " is not supported");
        if (value == kNoValue || !sdk::all_known(graph.dims(value))) continue;
        if (sdk::byte_count(graph.dtype(value), graph.dims(value)) <= gpu_.limits().buffer_bytes) continue;
        return sdk::concat(sdk::type_text(graph.dtype(value), graph.dims(value)), " is too large for one buffer");
      }
    }
    return op->second.why_not(graph, node);
  }

  std::unique_ptr<sdk::Program> prepare(GraphView graph) override {
    sdk::Report report(gpu_.services(), sdk::concat("preparing ", graph.node_count(), " nodes"));
    Builder builder(gpu_, weights_, graph);
    for (size_t i = 0; i < graph.node_count(); ++i) {
      const NodeView node = graph.node(i);
      if (builder.fusion().is_absorbed(node)) continue;
      builder.begin_node(i);
      sdk::with_context([&] { return node.label(); }, [&] { table_.at(node.full_op()).build(builder, node); });
    }
    std::unique_ptr<sdk::Program> program = make_program(gpu_, tuner_, graph, builder.finish());
    gpu_.services().note_prepared(graph.node_count());
    report.add_memory("this device's memory in use", gpu_.allocated_bytes());
    report.finish();
    return program;
  }

  std::unique_ptr<sdk::Buffer> create_buffer(uint64_t bytes) override {
    return std::make_unique<GpuBuffer>(spares_, bytes);
  }

  std::unique_ptr<sdk::Buffer> borrow_buffer(const tenon_native_buffer& native) override {
    return std::make_unique<GpuBuffer>(gpu_, native);
  }

 private:
  Gpu gpu_;
  BufferPool spares_{gpu_};
  SharedWeights weights_;
  Tuner tuner_{gpu_};
  OpTable table_;
};

}  // namespace

std::unique_ptr<sdk::Device> make_device(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services,
                                         OpenDriver open) {
  return std::make_unique<GpuDevice>(adapter, args, services, std::move(open));
}

}  // namespace tenon::gpu
