// Shape rules of the ops on strings.
#include "graph/shapes/context.hpp"

namespace tenon::core::shape_rules {

void string_split(ShapeContext& context) {
  Dims dims = context.dims(0);
  context.set(dims, 1);
  dims.push_back(kUnknown);
  context.set(dims);
}

void string_normalizer(ShapeContext& context) {
  Dims dims = context.dims(0, 1);
  if (dims.size() != 1) context.expect_shape(0, {1, kUnknown});
  dims.back() = kUnknown;
  context.set(dims);
}

void tf_idf(ShapeContext& context) {
  const Node& node = context.node();
  const DimsView columns = node.integers("ngram_indexes");
  const DimsView starts = node.integers("ngram_counts");
  const bool is_text = context.value(0).dtype == TENON_STRING;
  const int64_t pool = is_text ? std::ssize(node.texts("pool_strings")) : std::ssize(node.integers("pool_int64s"));
  int64_t count = 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    const int64_t end = i + 1 < starts.size() ? starts[i + 1] : pool;
    if (starts[i] < 0 || end < starts[i] || (end - starts[i]) % static_cast<int64_t>(i + 1) != 0)
      invalid("ngram_counts ", starts, " doesn't suit a pool of ", pool);
    count += (end - starts[i]) / static_cast<int64_t>(i + 1);
  }
  if (count == 0 || count != std::ssize(columns) || std::ranges::min(columns) < 0 ||
      std::ranges::max(columns) > INT32_MAX || (node.has("weights") && std::ssize(node.reals("weights")) != count))
    invalid("expected an index, and a weight if there are any, for each of ", count, " n-grams");
  if (node.integer("min_gram_length") < 1 || node.integer("max_skip_count") < 0)
    invalid("a length or a skip is too small");
  Dims dims = context.dims(0, 1);
  if (dims.size() > 2) context.reject(0, "1 or 2 dimensions");
  dims.back() = std::ranges::max(columns) + 1;
  context.set(dims);
}

}  // namespace tenon::core::shape_rules
