// GroupQueryAttention as one step. It appends to the cache, which may be the past's own memory, and reads it there.
#include <cmath>
#include <cstring>

#include "op_table.hpp"
#include "running_attention.hpp"
#include "tenon/sdk/group_query_attention.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::cpu {
namespace {

using enum sdk::gqa::Input;
using enum sdk::gqa::Output;
using sdk::gqa::Input;

// A few queries have too little work for the threads, so they share a long cache out in spans.
constexpr int64_t kKeysInASpan = 512;

struct GroupQueryOperands {
  GroupQueryOperands(Builder& builder, NodeView node)
      : heads(node.integer("num_heads")),
        cache_heads(node.integer("kv_num_heads")),
        window(node.integer("local_window_size")),
        scale(node.real("scale")),
        softcap(node.real("softcap")),
        epsilons{sdk::gqa::norm_epsilon(node, kQuery), sdk::gqa::norm_epsilon(node, kKey)},
        is_causal(sdk::gqa::is_causal(node)),
        rotates(node.integer("do_rotary") != 0),
        is_interleaved(node.integer("rotary_interleaved") != 0),
        has_sink(node.input(kSink) != kNoValue || node.integer("smooth_softmax") == 1) {
    for (size_t i = 0; i < in.size(); ++i) {
      // The rotary tables are large, and a step reads a few rows.
      in[i] = i == kCosine || i == kSine ? builder.read_unaligned(node.input(i)) : builder.read(node.input(i));
    }
    for (size_t i = 0; i < out.size(); ++i) out[i] = builder.write(node.output(i));
  }

  int64_t heads;
  int64_t cache_heads;
  int64_t window;
  float scale;
  float softcap;
  std::array<float, 2> epsilons;  // of the queries' norm, and of the keys'
  bool is_causal;
  bool rotates;
  bool is_interleaved;
  bool has_sink;
  std::array<Slot, kInputCount> in;
  std::array<Slot, kScores> out;
};

class GroupQueryAttention {
 public:
  GroupQueryAttention(const GroupQueryOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        batch_(frame.dims(op.in[kQuery])[0]),
        queries_(frame.dims(op.in[kQuery])[1]),
        new_keys_(op.in[kKey] ? frame.dims(op.in[kKey])[1] : queries_),
        capacity_(frame.dims(op.out[kPresentKey])[2]),
        total_(frame.number<int64_t>(op.in[kTotal], 0)),
        key_size_(frame.dims(op.out[kPresentKey])[3]),
        value_size_(frame.dims(op.out[kPresentValue])[3]),
        cache_dtype_(op.out[kPresentKey].dtype),
        group_(op.heads / op.cache_heads),
        rows_(queries_ * group_),
        height_(block_height()),
        most_spans_(rows_ <= RunningAttention::kFewQueries ? std::max<int64_t>(ceil_div(total_, kKeysInASpan), 1) : 1),
        running_(frame, {height_, key_size_, value_size_, cache_dtype_, op.softcap}, scratch),
        span_results_(scratch.take<float>(Dims{most_spans_ > 1 ? most_spans_ : 0, caches(), rows_, value_size_})),
        span_weighings_(scratch.take<Weighing>(Dims{most_spans_ > 1 ? most_spans_ : 0, caches(), rows_})) {}

  void run() const {
    check_positions();
    const auto width = static_cast<double>(key_size_ + value_size_);
    const bool is_in_place = frame_.data(op_.in[kPastKey]) == frame_.data(op_.out[kPresentKey]);
    const auto written = static_cast<double>(is_in_place ? new_keys_ : capacity_);
    frame_.parallel_for(2 * caches(), written * width / 2, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item) append(item / 2, item % 2 == 0 ? kKey : kValue, worker);
    });
    if (rows_ == 0) return;

    int64_t longest = 1;
    for (int64_t batch = 0; batch < batch_; ++batch) longest = std::max(longest, std::min(end_of(batch), total_));
    const int64_t spans = std::min(most_spans_, ceil_div(longest, kKeysInASpan));
    const int64_t blocks = ceil_div(rows_, height_);
    const int64_t span = ceil_div(longest, spans);
    const double cost = static_cast<double>((span + 32) * (height_ + 4)) * width / 12;
    frame_.parallel_for(caches() * blocks * spans, cost, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item)
        attend(item / spans / blocks, item / spans % blocks * height_, item % spans, spans, span, worker);
    });
    for (int64_t row = 0; spans > 1 && row < caches() * rows_; ++row)
      finish(row / rows_, row % rows_, {span_weighings_ + row * spans, static_cast<size_t>(spans)},
             span_results_ + row * spans * value_size_);
  }

 private:
  int64_t caches() const { return batch_ * op_.cache_heads; }

  // The queries that share a cache are numbered by token, and then by head.
  int64_t block_height() const {
    if (rows_ <= kTileRows) return std::max<int64_t>(rows_, 1);
    const int64_t wanted =
        frame_.worker_count() > 1 ? ceil_div(4 * frame_.worker_count(), std::max<int64_t>(caches(), 1)) : 1;
    return std::min(sdk::round_up(ceil_div(rows_, wanted), kTileRows), RunningAttention::kMostQueries);
  }

  int64_t end_of(int64_t batch) const { return frame_.number<int64_t>(op_.in[kLastPositions], 0, batch) + 1; }

  // A first prompt may be padded at its end, and starts at 0 whatever its length.
  int64_t start_of(int64_t batch, int64_t tokens) const { return std::max<int64_t>(end_of(batch) - tokens, 0); }

  // The row of the rotary tables.
  int64_t angle_of(int64_t batch, int64_t token) const {
    int64_t position = start_of(batch, queries_) + token;
    if (const Slot given = op_.in[kPositions]) {
      const DimsView dims = frame_.dims(given);
      position = frame_.data<int64_t>(given)[batch % dims[0] * dims[1] + token % dims[1]];
    }
    return sdk::normalize_index(position, frame_.dims(op_.in[kCosine])[0]);
  }

  // Bad data is refused before the cache is touched.
  void check_positions() const {
    for (int64_t batch = 0; batch < batch_; ++batch) {
      const int64_t end = start_of(batch, new_keys_) + new_keys_;
      if (new_keys_ != 0 && end > capacity_)
        sdk::invalid("seqlens_k puts a token at position ", end - 1, ", and the cache has ", capacity_, " rows");
      for (int64_t token = 0; op_.rotates && token < std::max(queries_, new_keys_); ++token) angle_of(batch, token);
    }
  }

  // One head of a new token. Without keys of their own, the queries have them and the values behind them.
  const float* head_of(Input which, int64_t batch, int64_t token, int64_t head) const {
    const Slot source = op_.in[op_.in[kKey] ? which : kQuery];
    if (!op_.in[kKey] && which != kQuery) head += op_.heads + (which == kValue ? op_.cache_heads : 0);
    const DimsView dims = frame_.dims(source);
    return frame_.data<float>(source) + (batch * dims[1] + token) * dims[2] +
           head * (which == kValue ? value_size_ : key_size_);
  }

  // Normalises and turns a query or a key.
  void embed(Input which, int64_t batch, int64_t token, int64_t head, float* y) const {
    std::copy_n(head_of(which, batch, token, head), key_size_, y);
    if (const float* weight = frame_.data<float>(op_.in[kQueryNorm + which])) {
      double squares = 0;
      for (int64_t i = 0; i < key_size_; ++i) squares += double{y[i]} * y[i];
      const auto factor =
          static_cast<float>(1 / std::sqrt(squares / static_cast<double>(key_size_) + op_.epsilons[which]));
      for (int64_t i = 0; i < key_size_; ++i) y[i] = y[i] * factor * weight[i];
    }
    if (!op_.rotates) return;
    const int64_t pairs = frame_.dims(op_.in[kCosine])[1];
    const int64_t row = angle_of(batch, token) * pairs;
    const std::byte* cosines = frame_.data(op_.in[kCosine]) + 4 * row;
    const std::byte* sines = frame_.data(op_.in[kSine]) + 4 * row;
    const auto turn = [&](float* firsts, float* seconds, auto step) {
      for (size_t i = 0; i < static_cast<size_t>(pairs); ++i) {
        const float a = firsts[i * step];
        const float b = seconds[i * step];
        firsts[i * step] = a * sdk::load<float>(cosines, i) - b * sdk::load<float>(sines, i);
        seconds[i * step] = a * sdk::load<float>(sines, i) + b * sdk::load<float>(cosines, i);
      }
    };
    op_.is_interleaved ? turn(y, y + 1, std::integral_constant<size_t, 2>())
                       : turn(y, y + pairs, std::integral_constant<size_t, 1>());
  }

  // Of the keys or of the values.
  int64_t row_bytes(Input which) const {
    return (which == kKey ? key_size_ : value_size_) * static_cast<int64_t>(sdk::dtype_size(cache_dtype_));
  }
  std::byte* present(int64_t cache, Input which) const {
    return frame_.data(op_.out[which == kKey ? kPresentKey : kPresentValue]) + cache * capacity_ * row_bytes(which);
  }

  // It overwrites rows that it never reads, so a run that is repeated on the same memory gives the same results.
  void append(int64_t cache, Input which, int64_t worker) const {
    const int64_t batch = cache / op_.cache_heads;
    const int64_t head = cache % op_.cache_heads;
    const Slot past = op_.in[which == kKey ? kPastKey : kPastValue];
    const int64_t bytes = row_bytes(which);
    const int64_t held = past ? frame_.dims(past)[2] * bytes : 0;
    std::byte* rows = present(cache, which);
    if (held != 0 && frame_.data(past) + cache * held != rows)
      std::copy_n(frame_.data(past) + cache * held, held, rows);
    std::fill(rows + held, rows + capacity_ * bytes, std::byte{0});

    float* embedded = running_.block_of(worker).queries;
    for (int64_t token = 0, row = start_of(batch, new_keys_); token < new_keys_; ++token, ++row) {
      if (which == kKey) embed(kKey, batch, token, head, embedded);
      const float* fresh = which == kKey ? embedded : head_of(kValue, batch, token, head);
      if (cache_dtype_ == TENON_F32) {
        std::memcpy(rows + row * bytes, fresh, static_cast<size_t>(bytes));
      } else {
        frame_.kernels().narrow(fresh, cache_dtype_ == TENON_BF16, rows + row * bytes, bytes / 2);
      }
    }
  }

  KeyRange visible_keys(int64_t batch, int64_t token) const {
    const int64_t position = start_of(batch, queries_) + token;
    const int64_t end = std::clamp<int64_t>(std::min(end_of(batch), op_.is_causal ? position + 1 : total_), 0, total_);
    return {op_.window > 0 ? std::clamp<int64_t>(position - op_.window + 1, 0, end) : 0, end};
  }

  int64_t head_at(int64_t cache, int64_t row) const { return cache % op_.cache_heads * group_ + row % group_; }

  Strided bias_of(int64_t batch, int64_t head, int64_t token) const {
    if (!op_.in[kBias]) return {};
    const View bias = frame_.view(op_.in[kBias]).broadcast_to(Dims{batch_, op_.heads, queries_, total_});
    return {bias.as<float>() + batch * bias.strides[0] + head * bias.strides[1] + token * bias.strides[2],
            bias.strides[3]};
  }

  // A block of the queries that share a cache, from `top` on, and one span of its keys.
  void attend(int64_t cache, int64_t top, int64_t index, int64_t spans, int64_t span, int64_t worker) const {
    const int64_t batch = cache / op_.cache_heads;
    const int64_t count = std::min(height_, rows_ - top);
    const RunningAttention::Block block = running_.block_of(worker);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t token = (top + i) / group_;
      embed(kQuery, batch, token, head_at(cache, top + i), block.queries + i * key_size_);
      block.visible[i] = {visible_keys(batch, token), bias_of(batch, head_at(cache, top + i), token)};
    }
    const float scale = op_.scale != 0 ? op_.scale : static_cast<float>(1 / std::sqrt(static_cast<double>(key_size_)));
    frame_.kernels().arithmetic(Arithmetic::kMultiply, {block.queries, 1}, {&scale, 0}, block.queries,
                                {1, count * key_size_});
    running_.run(block, count, {index * span, (index + 1) * span}, present(cache, kKey), present(cache, kValue));
    for (int64_t i = 0; i < count; ++i) {
      const float* result = block.results + i * value_size_;
      if (spans == 1) {
        finish(cache, top + i, {block.weighings + i, 1}, result);
        continue;
      }
      const int64_t at = (cache * rows_ + top + i) * spans + index;
      span_weighings_[at] = block.weighings[i];
      std::copy_n(result, value_size_, span_results_ + at * value_size_);
    }
  }

  // Joins what a query has made of each span. A sink is one more score, whose value is zero.
  void finish(int64_t cache, int64_t row, std::span<const Weighing> spans, const float* results) const {
    const int64_t head = head_at(cache, row);
    float* y = frame_.data<float>(op_.out[kResult]) +
               ((cache / op_.cache_heads * queries_ + row / group_) * op_.heads + head) * value_size_;
    const Weighing sink = op_.has_sink ? Weighing{frame_.number<float>(op_.in[kSink], 0, head), 1} : Weighing();
    float largest = sink.largest;
    for (const Weighing& each : spans) largest = std::max(largest, each.largest);
    float sum = sink.sum * rescaling(sink.largest, largest);
    for (const Weighing& each : spans) sum += each.sum * rescaling(each.largest, largest);
    std::fill_n(y, value_size_, 0.0F);
    for (size_t i = 0; i < spans.size() && sum != 0; ++i, results += value_size_) {
      const float factor = rescaling(spans[i].largest, largest) / sum;
      for (int64_t k = 0; k < value_size_; ++k) y[k] += factor * results[k];
    }
  }

  const GroupQueryOperands& op_;
  const Frame& frame_;
  int64_t batch_;
  int64_t queries_;
  int64_t new_keys_;
  int64_t capacity_;  // the rows of the present cache
  int64_t total_;     // how many of those may be in use
  int64_t key_size_;
  int64_t value_size_;
  tenon_dtype cache_dtype_;
  int64_t group_;   // how many heads share a cache
  int64_t rows_;    // their queries
  int64_t height_;  // of a block of those
  int64_t most_spans_;
  RunningAttention running_;
  float* span_results_;
  Weighing* span_weighings_;
};

std::string check(GraphView graph, NodeView node) {
  if (sdk::gqa::slides(node)) return "a sliding cache is not supported";
  if (node.input(kQueryCounts) != kNoValue) return "query_seqlens is not supported";
  if (node.output(kScores) != kNoValue) return "output_qk is not supported";
  return only_f32(graph, node);
}

void build(Builder& builder, NodeView node) { builder.add_job<GroupQueryAttention>(GroupQueryOperands(builder, node)); }

}  // namespace

void add_group_query_attention_ops(OpTable& table) {
  table["com.microsoft.GroupQueryAttention"] =
      table["tenon.NarrowGroupQueryAttention"] = {.version = 1, .why_not = check, .build = build, .later_version = 2};
}

}  // namespace tenon::cpu
