#include "plan/builder.hpp"

#include <utility>

namespace tenon::gpu {
namespace {

constexpr size_t kLeastReleasedBytes = size_t{64} << 10;
constexpr size_t kPieceBytes = size_t{4} << 20;

std::span<const std::byte> bytes_of(GraphView graph, ValueId value) {
  return {static_cast<const std::byte*>(graph.value(value).data),
          sdk::byte_count(graph.dtype(value), graph.dims(value))};
}

void done_reading(const Gpu& gpu, std::span<const std::byte> bytes) {
  if (bytes.size() >= kLeastReleasedBytes) gpu.services().done_reading(bytes.data(), bytes.size());
}

}  // namespace

Builder::Builder(Gpu& gpu, SharedWeights& shared, GraphView graph)
    : gpu_(gpu),
      fusion_(graph),
      weights_(gpu, shared),
      schedule_{std::vector<Constant>(graph.value_count())},
      readers_(graph.value_count()),
      written_(graph.value_count()),
      deferred_(graph.value_count()) {
  for (size_t i = 0; i < graph.node_count(); ++i) {
    for (const ValueId input : graph.node(i).inputs()) {
      if (input != kNoValue) readers_[input].push_back(graph.node(i));
    }
  }
}

Constant Builder::add_constant(const std::string& key, ElementType type, DimsView dims, WeightBatch::Source source,
                               std::vector<ValueId> from) {
  auto read_once = [this, source = std::move(source), from = std::move(from)](const WeightBatch::Take& take) {
    source(take);
    for (const ValueId value : from) done_reading(gpu_, bytes_of(graph(), value));
  };
  return {weights_.add(key, type.bytes(dims), node_, std::move(read_once)), type, dims};
}

Constant Builder::add_reals(DimsView dims, std::vector<float> reals) {
  const std::string key =
      "reals " + std::string(reinterpret_cast<const char*>(reals.data()), reals.size() * sizeof(float));
  return add_constant(key, TENON_F32, dims, [reals = std::move(reals)](const WeightBatch::Take& take) {
    take(std::as_bytes(std::span(reals)));
  });
}

ValueId Builder::read(ValueId value) {
  if (value == kNoValue) return value;
  if (const Deferred deferred = std::exchange(deferred_[value], {}); deferred.build != nullptr) {
    const size_t reader = std::exchange(node_, deferred.node);
    deferred.build(*this, graph().node(deferred.node));
    node_ = reader;
  }
  const DimsView dims = graph().dims(value);
  // A single element is likely to become a literal.
  if (!graph().is_constant(value) || schedule_.constants[value] || element_count(dims) <= 1) return value;
  const tenon_value& given = graph().value(value);
  const auto in_pieces = [this, bytes = bytes_of(graph(), value)](const WeightBatch::Take& take) {
    for (size_t start = 0; start < bytes.size(); start += kPieceBytes) {
      const std::span piece = bytes.subspan(start, std::min(kPieceBytes, bytes.size() - start));
      take(piece);
      done_reading(gpu_, piece);
    }
  };
  schedule_.constants[value] = add_constant(sdk::concat("constant ", given.constant_id), given.dtype, dims, in_pieces);
  return value;
}

bool Builder::is_ready(ValueId value) const {
  return graph().value(value).kind != TENON_VALUE_COMPUTED || written_[value] || deferred_[value].build != nullptr;
}

void Builder::defer(NodeView node, BuildNode build) {
  // Building one may build those before it, on the stack.
  constexpr size_t kMostDepth = 32;
  size_t depth = 1;
  for (const ValueId input : node.inputs()) depth = std::max(depth, input != kNoValue ? deferred_[input].depth + 1 : 0);
  if (depth > kMostDepth) return build(*this, node);
  deferred_[node.output()] = {build, node_, depth};
}

std::optional<NodeView> Builder::deferred_writer(ValueId value) const {
  if (value == kNoValue || deferred_[value].build == nullptr) return std::nullopt;
  return graph().node(deferred_[value].node);
}

void Builder::add_step(std::vector<ValueId> results, std::function<void(Frame&)> record) {
  std::erase(results, kNoValue);
  for (const ValueId value : results) written_[value] = true;
  schedule_.steps.push_back({node_, std::move(results), std::move(record)});
}

Schedule Builder::finish() {
  for (const ValueId value : graph().outputs()) read(value);
  weights_.upload();
  return std::move(schedule_);
}

}  // namespace tenon::gpu
