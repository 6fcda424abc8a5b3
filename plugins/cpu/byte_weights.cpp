#include "byte_weights.hpp"

#include <numeric>

namespace tenon::cpu {
namespace {

constexpr int64_t kSampledWords = 512;

// The weights of one line. Loops over all of these become vector instructions.
using Line = std::array<int16_t, 4 * kMostPanelWidth>;
using PackedLine = std::array<int8_t, 4 * kMostPanelWidth>;
constexpr size_t kBlock = 32;

constexpr size_t kPairs = kBlock / 2;

// For each pair of weights, how much of either sign its 16 bits have taken.
struct TakenOfBlock {
  std::array<int16_t, kPairs> positive;
  std::array<int16_t, kPairs> negative;
};
using Taken = std::array<TakenOfBlock, Line().size() / kBlock>;

// Moves as much as fits from each of `count` weights, or a few more, to `packed`. Returns whether any is left. `taken`
// is NULL if sums can't saturate.
bool peel(Line& rest, size_t count, Taken* taken, PackedLine& packed) {
  using Block = std::array<int16_t, kBlock>;
  const auto within = [](int16_t x, int least, int most) {
    return std::min(std::max(x, static_cast<int16_t>(least)), static_cast<int16_t>(most));
  };
  int16_t is_left = 0;
  for (size_t first = 0; first < count; first += kBlock) {
    Block whole;  // NOLINT(*-member-init): written before it is read
    Block part;   // NOLINT(*-member-init)
    std::copy_n(&rest[first], kBlock, whole.begin());
    for (size_t i = 0; i < kBlock; ++i) part[i] = within(whole[i], -128, 127);
    if (taken != nullptr) {
      auto [positive, negative] = (*taken)[first / kBlock];
      for (size_t i = 0; i < kPairs; ++i) {
        const int16_t a = within(part[2 * i], -128 - negative[i], 128 - positive[i]);
        const auto up = static_cast<int16_t>(positive[i] + within(a, 0, 128));
        const auto down = static_cast<int16_t>(negative[i] + within(a, -128, 0));
        const int16_t b = within(part[2 * i + 1], -128 - down, 128 - up);
        part[2 * i] = a;
        part[2 * i + 1] = b;
        positive[i] = static_cast<int16_t>(up + within(b, 0, 128));
        negative[i] = static_cast<int16_t>(down + within(b, -128, 0));
      }
      (*taken)[first / kBlock] = {positive, negative};
    }
    std::array<int8_t, kBlock> bytes;  // NOLINT(*-member-init)
    for (size_t i = 0; i < kBlock; ++i) {
      bytes[i] = static_cast<int8_t>(part[i]);
      whole[i] = static_cast<int16_t>(whole[i] - part[i]);
      is_left = static_cast<int16_t>(is_left | whole[i]);
    }
    std::ranges::copy(bytes, &packed[first]);
    std::ranges::copy(whole, &rest[first]);
  }
  return is_left != 0;
}

}  // namespace

int32_t zero_point_of(GraphView graph, ValueId zeros, const WeightShape& shape, int64_t output) {
  if (zeros == kNoValue) return 0;
  const int64_t each = shape.matrices * shape.columns / element_count(graph.dims(zeros));
  return graph.constant_at<int32_t>(zeros, static_cast<size_t>(output / each));
}

class ByteWeights::Packer {
 public:
  Packer(const ByteWeights& owner, GraphView graph, ValueId weights, ValueId zeros)
      : owner_(owner), shape_(owner.shape_), graph_(graph), weights_(weights), zeros_(zeros) {}

  double spilled_share() const {
    const int64_t words = std::min(owner_.depth(), kSampledWords);
    const int64_t panels = std::min(ceil_div(kSampledWords, words), owner_.panel_count());
    int64_t spills = 0;
    int64_t vectors = 0;
    for (int64_t i = 0; i < panels; ++i) {
      const int64_t panel = i * owner_.panel_count() / panels;
      walk(panel, words, nullptr, nullptr, [&](int64_t, Spill, const int8_t*) { ++spills; });
      vectors += words * ceil_div(columns_of(panel), owner_.lanes_);
    }
    return static_cast<double>(spills) / static_cast<double>(vectors);
  }

  void pack_panels(const Context& context, std::byte* to) const {
    int32_t* sums = reinterpret_cast<int32_t*>(to) + owner_.sums_offset();
    int32_t* starts = reinterpret_cast<int32_t*>(to) + owner_.starts_offset();
    int32_t* end = starts + owner_.panel_count() * owner_.vectors() + 1;
    std::fill(sums, end, 0);
    for_panels(context, [&](int64_t panel) {
      walk(panel, owner_.depth(), reinterpret_cast<int8_t*>(to) + panel * owner_.panel_bytes(),
           sums + panel * shape_.panel_width,
           [&](int64_t vector, Spill, const int8_t*) { ++starts[panel * owner_.vectors() + vector + 1]; });
    });
    std::partial_sum(starts, end, starts);
  }

  void pack_spills(const Context& context, std::byte* to) const {
    auto* places = reinterpret_cast<Spill*>(to + owner_.spills_offset());
    for_panels(context, [&](int64_t panel) {
      const int32_t* starts = owner_.spill_starts() + panel * owner_.vectors();
      if (starts[0] == starts[owner_.vectors()]) return;
      Dims next(static_cast<size_t>(owner_.vectors()));
      std::copy_n(starts, next.size(), next.begin());
      walk(panel, owner_.depth(), nullptr, nullptr, [&](int64_t vector, Spill place, const int8_t* weights) {
        const int64_t index = next[static_cast<size_t>(vector)]++;
        places[index] = place;
        std::memcpy(to + index * owner_.vector_bytes(), weights, static_cast<size_t>(owner_.vector_bytes()));
      });
    });
  }

 private:
  using OnSpill = std::function<void(int64_t vector, Spill place, const int8_t* weights)>;

  int64_t columns_of(int64_t panel) const {
    return std::min(shape_.panel_width, shape_.columns - panel % shape_.panels() * shape_.panel_width);
  }

  void for_panels(const Context& context, const std::function<void(int64_t)>& body) const {
    context.parallel_for(owner_.panel_count(), 2 * static_cast<double>(owner_.panel_bytes()),
                         [&](int64_t begin, int64_t end, int64_t) {
                           for (int64_t panel = begin; panel < end; ++panel) body(panel);
                         });
  }

  // Goes through a panel's first `depth` lines. It writes them, and adds up the columns, unless those are NULL.
  void walk(int64_t panel, int64_t depth, int8_t* lines, int32_t* sums, const OnSpill& on_spill) const {
    const int64_t per_word = owner_.multiplier_->per_word;
    const int64_t words = owner_.run_words();
    const int64_t columns = columns_of(panel);
    const int64_t matrix = panel / shape_.panels();
    const int64_t first = panel % shape_.panels() * shape_.panel_width;
    const uint8_t* source = static_cast<const uint8_t*>(graph_.value(weights_).data) +
                            matrix * shape_.taps * shape_.channels * shape_.columns + first * shape_.column_stride;
    const int flip = graph_.dtype(weights_) == TENON_I8 ? 128 : 0;
    std::array<int32_t, kMostPanelWidth> zeros{};
    std::array<int32_t, kMostPanelWidth> totals{};
    for (int64_t i = 0; i < columns; ++i)
      zeros[i] = zero_point_of(graph_, zeros_, shape_, matrix * shape_.columns + first + i) + flip;
    const auto size = static_cast<size_t>(shape_.panel_width * per_word);
    Line rest{};
    PackedLine packed{};
    const int64_t summed = owner_.multiplier_->summed_words;
    Taken of_lines{};
    Taken of_spill{};
    const auto afresh = [&](Taken& taken) {
      std::fill_n(taken.begin(), ceil_div(size, kBlock), TakenOfBlock{});
      return &taken;
    };
    for (int64_t line = 0, tap = 0, channel = 0; line < depth; ++line) {
      const Spill place{static_cast<uint16_t>(line / words), static_cast<uint16_t>(line % words)};
      for (int64_t k = 0; k < std::min(per_word, owner_.run_length_ - place.word * per_word); ++k) {
        const uint8_t* from = source + tap * shape_.tap_stride + channel * shape_.channel_stride;
        for (int64_t i = 0, step = shape_.column_stride; i < columns; ++i) {
          const int weight = (from[i * step] ^ flip) - zeros[i];
          rest[i * per_word + k] = static_cast<int16_t>(weight);
          totals[i] += weight;
        }
        if (++channel == shape_.channels) channel = 0, ++tap;
      }
      bool is_left = peel(rest, size,
                          summed == 0                ? nullptr
                          : place.word % summed == 0 ? afresh(of_lines)
                                                     : &of_lines,
                          packed);
      if (lines != nullptr) lines = std::copy_n(packed.begin(), size, lines);
      while (is_left) {
        is_left = peel(rest, size, summed == 0 ? nullptr : afresh(of_spill), packed);
        for (int64_t vector = 0; vector < owner_.vectors(); ++vector) {
          const int8_t* own = &packed[vector * owner_.vector_bytes()];
          if (std::any_of(own, own + owner_.vector_bytes(), std::identity())) on_spill(vector, place, own);
        }
      }
      if (sums == nullptr || place.word + 1 != words) continue;
      for (int64_t i = 0; i < columns; ++i) sums[i] += totals[i];
      if (owner_.keeps_tap_sums()) std::copy_n(totals.begin(), columns, sums + (place.run + 1) * owner_.list_size());
      totals = {};
    }
  }

  const ByteWeights& owner_;
  const WeightShape& shape_;
  GraphView graph_;
  ValueId weights_;
  ValueId zeros_;
};

ByteWeights::ByteWeights(const Builder& builder, ValueId weights, ValueId zeros, const WeightShape& shape,
                         int64_t taps_in_a_run)
    : shape_(shape),
      run_length_(taps_in_a_run * shape.channels),
      lanes_(builder.context().kernels().lanes),
      multiplier_(builder.context().kernels().byte_multipliers.data()) {
  const GraphView graph = builder.graph();
  const Context& context = builder.context();
  const Packer packer(*this, graph, weights, zeros);
  while (multiplier_->summed_words != 0 && packer.spilled_share() > multiplier_->most_spills) ++multiplier_;

  std::vector<int64_t> key = shape_.key(graph, {weights, zeros});
  key.insert(key.end(), {run_length_, multiplier_->per_word, multiplier_->summed_words});
  panels_ = builder.packed({key, {}}, static_cast<size_t>(starts_offset() + panel_count() * vectors() + 1) * 4,
                           [&](std::byte* to) { packer.pack_panels(context, to); });
  key.push_back(spill_count());
  if (spill_count() != 0) {
    spills_ = builder.packed({key, {}}, static_cast<size_t>(spills_offset()) + spill_count() * sizeof(Spill),
                             [&](std::byte* to) { packer.pack_spills(context, to); });
  }
  context.done_reading(graph, weights);
}

void ByteWeights::describe(int64_t matrix, int64_t panel, int64_t count, ByteProduct& product) const {
  const int64_t index = matrix * shape_.panels() + panel;
  product.run_words = run_words();
  product.lines = panels_->data<int8_t>() + index * panel_bytes();
  product.column_sums = panels_->data<int32_t>() + sums_offset() + index * shape_.panel_width;
  product.columns = std::min(count * shape_.panel_width, shape_.columns - panel * shape_.panel_width);
  product.spill_starts = spill_starts() + index * vectors();
  product.spilled = spills_ ? spills_->data<int8_t>() : nullptr;
  product.spills = spills_ ? reinterpret_cast<const Spill*>(product.spilled + spills_offset()) : nullptr;
}

const int32_t* ByteWeights::tap_sums(int64_t tap) const {
  return panels_->data<int32_t>() + sums_offset() + (tap + 1) * list_size();
}

}  // namespace tenon::cpu
