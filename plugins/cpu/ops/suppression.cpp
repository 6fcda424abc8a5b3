// NonMaxSuppression.
#include "op_table.hpp"

namespace tenon::cpu {
namespace {

struct Candidate {
  float score;
  int64_t box;
};

struct Limits {
  int64_t boxes = 0;
  float overlap = 0;
  std::optional<float> score;
};

Box box_of(const float* given, bool is_centred) {
  Box box{};
  for (size_t side = 0; side < 2; ++side) {
    const float first = is_centred ? given[side] - given[side + 2] / 2 : given[side];
    const float second = is_centred ? given[side] + given[side + 2] / 2 : given[side + 2];
    box[side] = is_centred ? first : std::min(first, second);
    box[side + 2] = is_centred ? second : std::max(first, second);
  }
  box[4] = (box[2] - box[0]) * (box[3] - box[1]);
  return box;
}

// For one class of one picture.
std::vector<int64_t> choose(const Frame& frame, const float* boxes, std::span<const float> scores, const Limits& limits,
                            bool is_centred) {
  std::vector<Candidate> candidates;
  candidates.reserve(scores.size());
  for (int64_t box = 0; const float score : scores) {
    if (limits.score ? score > *limits.score : !std::isnan(score)) candidates.push_back({score, box});
    ++box;
  }
  const int64_t count = std::ssize(candidates);
  const int64_t most = std::clamp<int64_t>(limits.boxes, 0, count);
  const int64_t stride = sdk::round_up(most, frame.kernels().lanes);
  std::vector<float> fields(Box().size() * static_cast<size_t>(stride));
  std::vector<int64_t> chosen;
  auto check = frame.cancel_check();
  const auto is_better = [&](const Candidate& a, const Candidate& b) {
    check();
    return a.score > b.score || (a.score == b.score && a.box < b.box);
  };
  for (int64_t i = 0, sorted = 0; i < count && std::ssize(chosen) < most; ++i) {
    // Often only the first few are looked at.
    if (i == sorted) {
      sorted = std::min(count, std::max(4 * sorted, most + most / 4));
      if (sorted > count / 8) sorted = count;
      sorted == count
          ? std::sort(candidates.begin() + i, candidates.end(), is_better)
          : std::partial_sort(candidates.begin() + i, candidates.begin() + sorted, candidates.end(), is_better);
    }
    check();
    const Box box = box_of(boxes + 4 * candidates[i].box, is_centred);
    if (frame.kernels().overlaps_any(box, fields.data(), stride, std::ssize(chosen), limits.overlap)) continue;
    for (size_t field = 0; field < box.size(); ++field) fields[field * stride + chosen.size()] = box[field];
    chosen.push_back(candidates[i].box);
  }
  return chosen;
}

void suppress(const Frame& frame, const std::array<Slot, 5>& inputs, bool is_centred) {
  const DimsView dims = frame.dims(inputs[1]);
  const Limits limits{frame.number<int64_t>(inputs[2], 0), frame.number(inputs[3], 0.0F),
                      inputs[4] ? std::optional(frame.number(inputs[4], 0.0F)) : std::nullopt};
  std::vector<std::vector<int64_t>> kept(static_cast<size_t>(dims[2] != 0 ? dims[0] * dims[1] : 0));
  frame.parallel_for(std::ssize(kept), 50 * static_cast<double>(dims[2]), [&](int64_t begin, int64_t end, int64_t) {
    for (int64_t row = begin; row < end; ++row) {
      kept[static_cast<size_t>(row)] =
          choose(frame, frame.data<float>(inputs[0]) + row / dims[1] * dims[2] * 4,
                 {frame.data<float>(inputs[1]) + row * dims[2], static_cast<size_t>(dims[2])}, limits, is_centred);
    }
  });
  std::vector<int64_t> triples;
  for (int64_t row = 0; row < std::ssize(kept); ++row) {
    for (const int64_t box : kept[static_cast<size_t>(row)])
      triples.insert(triples.end(), {row / dims[1], row % dims[1], box});
  }
  std::ranges::copy(triples, static_cast<int64_t*>(frame.allocate_output(0, Dims{std::ssize(triples) / 3, 3})));
}

void build_suppression(Builder& builder, NodeView node) {
  std::array<Slot, 5> inputs;
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = builder.read(node.input(i));
  builder.write(node.output());
  builder.add_step([=](const Frame& frame) { suppress(frame, inputs, node.integer("center_point_box") != 0); });
}

}  // namespace

void add_suppression_ops(OpTable& table) { table["NonMaxSuppression"] = {11, any_type, build_suppression}; }

}  // namespace tenon::cpu
