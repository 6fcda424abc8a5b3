// Ops on strings. A part of a string points into it, so only new text is allocated.
#include <re2/re2.h>

#include <locale>
#include <set>

#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::cpu {
namespace {

using sdk::text_of;

std::span<const tenon_string> strings_in(const Frame& frame, Slot slot) {
  return {frame.data<tenon_string>(slot), static_cast<size_t>(frame.count(slot))};
}

void build_string_concat(Builder& builder, NodeView node) {
  const Slot a = builder.read(node.input(0));
  const Slot b = builder.read(node.input(1));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    const DimsView dims = frame.dims(y);
    const Loop loop(dims, {frame.view(y).strides, frame.view(a).broadcast_to(dims).strides,
                           frame.view(b).broadcast_to(dims).strides});
    auto check = frame.cancel_check();
    for (int64_t i = 0; i < loop.count(); ++i) {
      check();
      const Offsets at = loop.at(i);
      frame.data<tenon_string>(y)[at[0]] = frame.make_string(
          sdk::concat(text_of(frame.data<tenon_string>(a)[at[1]]), text_of(frame.data<tenon_string>(b)[at[2]])));
    }
  });
}

void build_match(Builder& builder, NodeView node) {
  const auto pattern = std::make_shared<const RE2>(std::string(node.text("pattern")), RE2::Quiet);
  if (!pattern->ok()) sdk::invalid("the pattern is wrong: ", pattern->error());
  const Slot x = builder.read(node.input(0));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    int64_t index = 0;
    auto check = frame.cancel_check();
    for (const tenon_string element : strings_in(frame, x)) {
      check();
      sdk::decode_utf8(element, index);
      frame.data<uint8_t>(y)[index++] = RE2::FullMatch(re2::StringPiece(element.data, element.bytes), *pattern) ? 1 : 0;
    }
  });
}

// As Python's str.split.
std::vector<tenon_string> pieces_of(std::string_view text, std::string_view delimiter, int64_t most_cuts) {
  constexpr std::string_view kSpace = " \t\n\v\f\r";
  std::vector<tenon_string> pieces;
  for (;;) {
    if (delimiter.empty()) text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    if (delimiter.empty() && text.empty()) return pieces;
    size_t end = delimiter.empty() ? text.find_first_of(kSpace) : text.find(delimiter);
    if (std::ssize(pieces) == most_cuts) end = std::string_view::npos;
    pieces.push_back(sdk::string_of(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + delimiter.size());
  }
}

void split(const Frame& frame, NodeView node, Slot x) {
  std::vector<std::vector<tenon_string>> rows;
  int64_t width = 0;
  auto check = frame.cancel_check();
  for (const tenon_string element : strings_in(frame, x)) {
    check();
    rows.push_back(pieces_of(text_of(element), node.has("delimiter") ? node.text("delimiter") : "",
                             node.has("maxsplit") ? node.integer("maxsplit") : -1));
    width = std::max<int64_t>(width, std::ssize(rows.back()));
  }
  Dims dims = frame.dims(x);
  auto* counts = static_cast<int64_t*>(frame.allocate_output(1, dims));
  dims.push_back(width);
  auto* y = static_cast<tenon_string*>(frame.allocate_output(0, dims));
  for (std::vector<tenon_string>& row : rows) {
    *counts++ = std::ssize(row);
    row.resize(static_cast<size_t>(width));
    y = std::ranges::copy(row, y).out;
  }
}

// Unicode's case mappings, whatever locale the app has. A system without them maps ASCII alone.
std::locale unicode_locale() {
  for (const char* name : {"C.UTF-8", "en_US.UTF-8"}) {
    try {
      return std::locale(name);
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return std::locale::classic();
}

std::string recased(tenon_string element, int64_t index, std::string_view action, const std::locale& locale) {
  std::u32string points = sdk::decode_utf8(element, index);
  for (char32_t& point : points) {
    const auto letter = static_cast<wchar_t>(point);
    if (action == "NONE" || static_cast<char32_t>(letter) != point) continue;
    point = static_cast<char32_t>(action == "UPPER" ? std::toupper(letter, locale) : std::tolower(letter, locale));
  }
  return sdk::encode_utf8(points);
}

void build_normalizer(Builder& builder, NodeView node) {
  const std::locale locale = unicode_locale();
  const std::string_view folding = node.integer("is_case_sensitive") != 0 ? "NONE" : "LOWER";
  std::set<std::string> stop_words;
  for (const tenon_string word : node.texts("stopwords"))
    stop_words.insert(recased(word, std::ssize(stop_words), folding, locale));
  const Slot x = builder.read(node.input(0));
  builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    std::vector<tenon_string> kept;
    int64_t index = 0;
    auto check = frame.cancel_check();
    for (const tenon_string element : strings_in(frame, x)) {
      check();
      if (!stop_words.contains(recased(element, index, folding, locale)))
        kept.push_back(frame.make_string(recased(element, index, node.text("case_change_action"), locale)));
      ++index;
    }
    kept.resize(std::max<size_t>(kept.size(), 1));
    Dims dims = frame.dims(x);
    dims.back() = std::ssize(kept);
    std::ranges::copy(kept, static_cast<tenon_string*>(frame.allocate_output(0, dims)));
  });
}

void build_string_split(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  for (const ValueId output : node.outputs()) builder.write(output);
  builder.add_step([=](const Frame& frame) { split(frame, node, x); });
}

// An n-gram is a list of tokens, and a token is text or a number in decimal.
class GramCounter {
 public:
  explicit GramCounter(NodeView node, bool is_text) : node_(node) {
    std::vector<std::string> pool;
    for (const tenon_string token : is_text ? node.texts("pool_strings") : std::span<const tenon_string>())
      pool.emplace_back(text_of(token));
    for (const int64_t token : is_text ? DimsView() : node.integers("pool_int64s")) pool.push_back(sdk::concat(token));
    const DimsView starts = node.integers("ngram_counts");
    size_t number = 0;
    for (size_t i = 0; i < starts.size(); ++i) {
      const auto length = static_cast<int64_t>(i + 1);
      for (int64_t at = starts[i]; at < (i + 1 < starts.size() ? starts[i + 1] : std::ssize(pool)); at += length)
        numbers_.emplace(std::vector(pool.begin() + at, pool.begin() + at + length), number++);
    }
  }

  template <class Check>
  void count(const std::vector<std::string>& tokens, std::span<float> row, Check& check) const {
    std::ranges::fill(row, 0.0F);
    const int64_t longest =
        std::min<int64_t>(node_.integer("max_gram_length"), std::ssize(node_.integers("ngram_counts")));
    for (size_t step = 1; step <= std::min(static_cast<size_t>(node_.integer("max_skip_count")) + 1, tokens.size());
         ++step) {
      for (size_t start = 0; start < tokens.size(); ++start) {
        check();
        std::vector<std::string> gram;
        for (size_t at = start; at < tokens.size() && std::ssize(gram) < longest; at += step) {
          gram.push_back(tokens[at]);
          // One token alone skips nothing, and counts once.
          if (std::ssize(gram) >= node_.integer("min_gram_length") && (gram.size() > 1 || step == 1)) add(gram, row);
        }
      }
    }
  }

 private:
  void add(const std::vector<std::string>& gram, std::span<float> row) const {
    const auto found = numbers_.find(gram);
    if (found == numbers_.end()) return;
    const std::string_view mode = node_.text("mode");
    const std::span<const float> weights = node_.reals("weights");
    const auto column = static_cast<size_t>(node_.integers("ngram_indexes")[found->second]);
    const float weight = mode == "TF" || weights.empty() ? 1 : weights[found->second];
    row[column] = mode == "IDF" ? weight : row[column] + weight;
  }

  NodeView node_;
  std::map<std::vector<std::string>, size_t> numbers_;
};

void build_tf_idf(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  const Slot y = builder.write(node.output());
  builder.add_step([=, counter = GramCounter(node, x.dtype == TENON_STRING)](const Frame& frame) {
    const auto width = static_cast<size_t>(frame.dims(y).back());
    std::vector<std::string> tokens(static_cast<size_t>(frame.dims(x).back()));
    auto check = frame.cancel_check();
    for (size_t row = 0, next = 0; row < static_cast<size_t>(frame.count(y)) / width; ++row) {
      for (std::string& token : tokens) {
        token = x.dtype == TENON_STRING ? std::string(text_of(frame.data<tenon_string>(x)[next]))
                                        : sdk::concat(sdk::load_as<int64_t>(x.dtype, frame.data(x), next));
        ++next;
      }
      counter.count(tokens, {frame.data<float>(y) + row * width, width}, check);
    }
  });
}

}  // namespace

void add_text_ops(OpTable& table) {
  table["StringConcat"] = {20, any_type, build_string_concat};
  table["RegexFullMatch"] = {20, any_type, build_match};
  table["StringSplit"] = {20, any_type, build_string_split};
  table["StringNormalizer"] = {10, any_type, build_normalizer};
  table["TfIdfVectorizer"] = {9, any_type, build_tf_idf};
}

}  // namespace tenon::cpu
