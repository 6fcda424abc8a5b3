// GroupQueryAttention as one step. It appends to the cache, which may be the past's own memory, and reads it there.
#include <cmath>
#include <cstring>

#include "op_table.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::cpu {
namespace {

enum Input : size_t {
  kQuery,
  kKey,
  kValue,
  kPastKey,
  kPastValue,
  kLastPositions,
  kTotal,
  kCosine,
  kSine,
  kPositions,
  kBias,
  kSink,
  kQueryNorm = 14,
  kKeyNorm,
  kQueryCounts,
  kInputCount
};
enum Output : size_t { kResult, kPresentKey, kPresentValue, kScores };

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// An attribute of a later version is absent from a node that doesn't need it.
int64_t integer_or(NodeView node, const char* name, int64_t absent) {
  return node.has(name) ? node.integer(name) : absent;
}
float real_or(NodeView node, const char* name, float absent) { return node.has(name) ? node.real(name) : absent; }

struct Operands {
  Operands(Builder& builder, NodeView node)
      : heads(node.integer("num_heads")),
        cache_heads(node.integer("kv_num_heads")),
        window(node.integer("local_window_size")),
        scale(node.real("scale")),
        softcap(node.real("softcap")),
        epsilons{real_or(node, "q_norm_epsilon", real_or(node, "qk_norm_epsilon", 1e-6F)),
                 real_or(node, "k_norm_epsilon", real_or(node, "qk_norm_epsilon", 1e-6F))},
        is_causal(integer_or(node, "causal", 1) != 0),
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

// The keys from `first` up to `end`.
struct Range {
  int64_t first = 0;
  int64_t end = 0;
};

class GroupQueryAttention {
 public:
  GroupQueryAttention(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        batch_(frame.dims(op.in[kQuery])[0]),
        queries_(frame.dims(op.in[kQuery])[1]),
        new_keys_(op.in[kKey] ? frame.dims(op.in[kKey])[1] : queries_),
        capacity_(frame.dims(op.out[kPresentKey])[2]),
        total_(frame.number<int64_t>(op.in[kTotal], 0)),
        key_size_(frame.dims(op.out[kPresentKey])[3]),
        value_size_(frame.dims(op.out[kPresentValue])[3]),
        share_(sdk::round_up<int64_t>(kMostQueriesTogether * (key_size_ + value_size_ + total_ + 1), 32)),
        scratch_(scratch.take<float>(Dims{frame.worker_count(), share_})) {}

  void run() const {
    check_positions();
    const int64_t caches = batch_ * op_.cache_heads;
    const int64_t rows = queries_ * (op_.heads / op_.cache_heads);
    const int64_t blocks = ceil_div(rows, kMostQueriesTogether);
    const auto width = static_cast<double>(key_size_ + value_size_);
    const bool is_in_place = frame_.data(op_.in[kPastKey]) == frame_.data(op_.out[kPresentKey]);
    const auto written = static_cast<double>(is_in_place ? new_keys_ : capacity_);
    frame_.parallel_for(caches, written * width, [&](int64_t begin, int64_t end, int64_t) {
      for (int64_t cache = begin; cache < end; ++cache) append(cache);
    });
    const View bias =
        op_.in[kBias] ? frame_.view(op_.in[kBias]).broadcast_to(Dims{batch_, op_.heads, queries_, total_}) : View();
    const double cost = static_cast<double>(total_ + 8) * (width + 64) / 2;
    frame_.parallel_for(caches * blocks, cost, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item) {
        const int64_t top = item % blocks * kMostQueriesTogether;
        attend(item / blocks, top, std::min(kMostQueriesTogether, rows - top), bias, scratch_ + worker * share_);
      }
    });
  }

 private:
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
    for (int64_t i = 0; i < pairs; ++i) {
      const auto cosine = sdk::load<float>(frame_.data(op_.in[kCosine]), static_cast<size_t>(row + i));
      const auto sine = sdk::load<float>(frame_.data(op_.in[kSine]), static_cast<size_t>(row + i));
      float& a = y[op_.is_interleaved ? 2 * i : i];
      float& b = y[op_.is_interleaved ? 2 * i + 1 : pairs + i];
      std::tie(a, b) = std::pair(a * cosine - b * sine, a * sine + b * cosine);
    }
  }

  // One batch's head of the present keys or values, which starts as the past's.
  float* carried_over(Input past, Output present, int64_t cache, int64_t size) const {
    float* rows = frame_.data<float>(op_.out[present]) + cache * capacity_ * size;
    const int64_t held = op_.in[past] ? frame_.dims(op_.in[past])[2] * size : 0;
    const float* earlier = held != 0 ? frame_.data<float>(op_.in[past]) + cache * held : nullptr;
    if (earlier != rows) std::copy_n(earlier, held, rows);
    std::fill(rows + held, rows + capacity_ * size, 0.0F);
    return rows;
  }

  // It overwrites rows that it never reads, so a run that is repeated on the same memory gives the same results.
  void append(int64_t cache) const {
    const int64_t batch = cache / op_.cache_heads;
    const int64_t head = cache % op_.cache_heads;
    float* keys = carried_over(kPastKey, kPresentKey, cache, key_size_);
    float* values = carried_over(kPastValue, kPresentValue, cache, value_size_);
    for (int64_t token = 0, row = start_of(batch, new_keys_); token < new_keys_; ++token, ++row) {
      embed(kKey, batch, token, head, keys + row * key_size_);
      std::copy_n(head_of(kValue, batch, token, head), value_size_, values + row * value_size_);
    }
  }

  Range visible_keys(int64_t batch, int64_t token) const {
    const int64_t position = start_of(batch, queries_) + token;
    const int64_t end = std::clamp<int64_t>(std::min(end_of(batch), op_.is_causal ? position + 1 : total_), 0, total_);
    return {op_.window > 0 ? std::clamp<int64_t>(position - op_.window + 1, 0, end) : 0, end};
  }

  // Turns one query's `count` scores into weights. There is room for one more, which is the sink's.
  void weigh(float* scores, int64_t count, int64_t head, const Strided& bias) const {
    if (op_.softcap > 0) {
      for (int64_t i = 0; i < count; ++i) scores[i] = std::tanh(scores[i] / op_.softcap) * op_.softcap;
    }
    bool sees_something = bias.data == nullptr && count != 0;
    for (int64_t i = 0; bias.data != nullptr && i < count; ++i) {
      scores[i] += bias.data[i * bias.step];
      sees_something |= bias.data[i * bias.step] != -kInfinity;
    }
    scores[count] = frame_.number<float>(op_.in[kSink], 0, head);
    if (sees_something) {
      frame_.kernels().softmax(scores, scores, count + (op_.has_sink ? 1 : 0));
    } else {
      std::fill_n(scores, count, 0.0F);
    }
  }

  // `count` of the queries that share a cache, from `top` on. They are numbered by token, and then by head.
  void attend(int64_t cache, int64_t top, int64_t count, const View& bias, float* scratch) const {
    const int64_t batch = cache / op_.cache_heads;
    const int64_t group = op_.heads / op_.cache_heads;
    const auto token_of = [&](int64_t i) { return (top + i) / group; };
    const auto head_at = [&](int64_t i) { return cache % op_.cache_heads * group + (top + i) % group; };
    const Range all{visible_keys(batch, token_of(0)).first, visible_keys(batch, token_of(count - 1)).end};
    const auto rows_of = [&](Output present, int64_t size) {
      return CacheRows{frame_.data<float>(op_.out[present]) + (cache * capacity_ + all.first) * size,
                       all.end - all.first, size};
    };
    float* queries = scratch;
    float* results = queries + count * key_size_;
    float* scores = results + count * value_size_;
    const int64_t stride = all.end - all.first + 1;

    const float scale = op_.scale != 0 ? op_.scale : static_cast<float>(1 / std::sqrt(static_cast<double>(key_size_)));
    for (int64_t i = 0; i < count; ++i) embed(kQuery, batch, token_of(i), head_at(i), queries + i * key_size_);
    frame_.kernels().arithmetic(Arithmetic::kMultiply, {queries, 1}, {&scale, 0}, queries, {1, count * key_size_});
    frame_.kernels().score_keys(rows_of(kPresentKey, key_size_), queries, count, scores, stride);
    for (int64_t i = 0; i < count; ++i) {
      const Range own = visible_keys(batch, token_of(i));
      Strided added;
      if (bias.data != nullptr) {
        const Dims& steps = bias.strides;
        added = {
            bias.as<float>() + batch * steps[0] + head_at(i) * steps[1] + token_of(i) * steps[2] + own.first * steps[3],
            steps[3]};
      }
      float* row = scores + i * stride;
      weigh(row + (own.first - all.first), own.end - own.first, head_at(i), added);
      std::fill(row, row + (own.first - all.first), 0.0F);
      std::fill(row + (own.end - all.first), row + stride, 0.0F);
    }
    frame_.kernels().mix_values(rows_of(kPresentValue, value_size_), scores, count, stride, results);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t row = (batch * queries_ + token_of(i)) * op_.heads + head_at(i);
      std::copy_n(results + i * value_size_, value_size_, frame_.data<float>(op_.out[kResult]) + row * value_size_);
    }
  }

  const Operands& op_;
  const Frame& frame_;
  int64_t batch_;
  int64_t queries_;
  int64_t new_keys_;
  int64_t capacity_;  // the rows of the present cache
  int64_t total_;     // how many of those may be in use
  int64_t key_size_;
  int64_t value_size_;
  int64_t share_;  // of the scratch memory, for each worker
  float* scratch_;
};

std::string check(GraphView graph, NodeView node) {
  if (integer_or(node, "sliding_window_cache", 0) != 0) return "a sliding cache is not supported";
  if (node.input(kQueryCounts) != kNoValue) return "query_seqlens is not supported";
  if (node.output(kScores) != kNoValue) return "output_qk is not supported";
  return only_f32(graph, node);
}

void build(Builder& builder, NodeView node) {
  builder.add_job<GroupQueryAttention>(Operands(builder, node));
  builder.allow_in_place(node.input(kPastKey), node.output(kPresentKey));
  builder.allow_in_place(node.input(kPastValue), node.output(kPresentValue));
}

}  // namespace

void add_group_query_attention_ops(OpTable& table) {
  table["com.microsoft.GroupQueryAttention"] = {.version = 1, .why_not = check, .build = build, .later_version = 2};
}

}  // namespace tenon::cpu
