// Builds the tree from yaml-cpp's events. Its own nodes allow cycles, duplicate keys and unbounded expansion.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <sstream>

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "base/yaml_gate.hpp"

namespace tenon::core {
namespace {

using Kind = YamlNode::Kind;

// The position of the quote that closes the one at `open`, or npos.
size_t closing_quote(std::string_view text, size_t open) {
  const char mark = text[open];
  for (size_t i = open + 1; i < text.size(); ++i) {
    const bool escape = mark == '"' ? text[i] == '\\' : text.substr(i).starts_with("''");
    if (escape) {
      ++i;
    } else if (text[i] == mark) {
      return i;
    }
  }
  return std::string_view::npos;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string text, std::string source, const Limits& limits, bool with_lines)
      : text_(std::move(text)),
        source_(std::move(source)),
        most_depth_(static_cast<size_t>(limits.max_config_depth)),
        most_values_(static_cast<size_t>(limits.max_config_values)),
        with_lines_(with_lines) {}

  YamlPtr parse() {
    const YamlGate gate;
    std::istringstream stream(text_);
    YAML::Parser parser(stream);
    try {
      // The loop is bounded, since on some inputs yaml-cpp reports empty documents for ever.
      for (int i = 0; i < 3 && parser.HandleNextDocument(*this); ++i) {
        if (i == 2) invalid(where(document_start_), ": unexpected text here");
      }
    } catch (const YAML::Exception& error) {
      explain(error.mark, error.msg);
    }
    if (!root_) root_ = make(Kind::kNull, YAML::Mark());
    return root_;
  }

  void OnDocumentStart(const YAML::Mark& mark) override { document_start_ = mark; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({make(Kind::kNull, mark), anchor}); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) invalid(where(mark), ": this alias refers to a node that contains it");
    found->second.node->aliased = true;
    if (open_.size() + found->second.depth > most_depth_) too_deep(mark);
    finish(found->second);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    auto node = make(Kind::kScalar, mark);
    node->text = tag == "?" ? without_curly_quotes(text) : text;
    check_quotes(mark);
    if (!is_utf8(text)) node->reject("this text is not UTF-8; save the file as UTF-8");
    finish({node, anchor});
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Kind::kList, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Kind::kMap, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Built {
    std::shared_ptr<YamlNode> node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    size_t size = 1;
    size_t depth = 0;
  };

  std::string where(int line, size_t column) const {
    return with_lines_ ? concat(source_, ":", line + 1, ":", column + 1) : source_;
  }
  std::string where(const YAML::Mark& mark) const {
    return where(std::max(mark.line, 0), static_cast<size_t>(std::max(mark.column, 0)));
  }
  std::shared_ptr<YamlNode> make(Kind kind, const YAML::Mark& mark) const {
    auto node = std::make_shared<YamlNode>();
    node->kind = kind;
    node->where = where(mark);
    return node;
  }
  [[noreturn]] void too_deep(const YAML::Mark& mark) const {
    invalid(where(mark), ": nested more than ", most_depth_, " levels deep (max_config_depth)");
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == most_depth_) too_deep(mark);
    open_.push_back({make(kind, mark), anchor});
  }

  void close() {
    const Built built = open_.back();
    open_.pop_back();
    if (built.node->kind == Kind::kMap) pair_up(*built.node);
    finish(built);
  }

  void finish(const Built& built) {
    if (built.anchor != YAML::NullAnchor) anchors_[built.anchor] = built;
    if (open_.empty()) {
      if (built.node->is_null()) return;
      if (root_) {
        built.node->reject(
            "a second document starts here; remove the \"---\" above, or indent all top-level keys alike");
      }
      root_ = built.node;
      return;
    }
    Built& parent = open_.back();
    parent.node->items.push_back(built.node);
    parent.size += built.size;
    parent.depth = std::max(parent.depth, built.depth + 1);
    if (parent.size > most_values_)
      parent.node->reject("more than ", most_values_, " values, with aliases expanded (max_config_values)");
  }

  // A map's keys and values arrive as alternating items.
  static void pair_up(YamlNode& map) {
    const std::vector<YamlPtr> items = std::move(map.items);
    map.items.clear();
    std::map<std::string, const YamlNode*> seen;
    std::vector<YamlPtr> merged;
    for (size_t i = 0; i + 1 < items.size(); i += 2) {
      const YamlPtr& key = items[i];
      const YamlPtr& value = items[i + 1];
      if (key->as_text("a key") == "<<") {
        merged.insert(merged.end(), value->items.begin(), value->items.end());
        if (value->kind != Kind::kList) merged.push_back(value);
        continue;
      }
      const auto [first, is_new] = seen.emplace(canonical_key(key->text), key.get());
      if (!is_new) key->reject("duplicate key ", quote(key->text), "; join it with the one at ", first->second->where);
      map.entries.push_back({key, value});
    }
    for (const YamlPtr& source : merged) {
      for (const YamlEntry& entry : source->as_map("the value of <<")) {
        if (seen.emplace(canonical_key(entry.key->text), entry.key.get()).second) map.entries.push_back(entry);
      }
    }
  }

  // yaml-cpp lets an unclosed quote swallow the rest of the file.
  void check_quotes(const YAML::Mark& mark) {
    const auto start = static_cast<size_t>(mark.pos);
    if (start >= text_.size() || (text_[start] != '"' && text_[start] != '\'')) return;
    const size_t end = closing_quote(text_, start);
    if (end == std::string::npos) invalid(where(mark), ": the quote that opens here is never closed");
    if (text_.find('\n', start) < end) long_quote_ = mark;
  }

  [[noreturn]] void explain(const YAML::Mark& mark, const std::string& cause) const {
    const std::vector<std::string> lines = split(text_, '\n');
    for (int i = 0; i <= mark.line && static_cast<size_t>(i) < lines.size(); ++i) {
      const std::string& line = lines[static_cast<size_t>(i)];
      if (line.starts_with("```"))
        invalid(where(i, 0), ": this line is Markdown's, and no part of the YAML; remove it");
      const size_t tab = line.find_first_not_of(' ');
      if (tab != std::string::npos && line[tab] == '\t' && !trim(line).empty() && !trim(line).starts_with('#')) {
        invalid(where(i, tab), ": this line is indented with a tab; YAML needs spaces");
      }
    }
    if (!long_quote_.is_null()) invalid(where(long_quote_), ": the quote that opens here is not closed on its line");
    if (cause.find("anchor") != std::string::npos || cause.find("alias") != std::string::npos)
      invalid(where(mark), ": a value that starts with * or & needs quotes, unless it is meant for an anchor (", cause,
              ")");
    const bool escape = cause.find("escape") != std::string::npos || cause.find("hex number") != std::string::npos;
    if (escape) invalid(where(mark), ": a backslash starts an escape in double quotes; use single quotes for a path");
    invalid(where(mark), ": not valid YAML (", cause, "); check the indentation, colons, quotes and brackets");
  }

  std::string text_;
  std::string source_;
  size_t most_depth_;
  size_t most_values_;
  bool with_lines_;
  YAML::Mark document_start_;
  YAML::Mark long_quote_ = YAML::Mark::null_mark();
  std::vector<Built> open_;
  std::map<YAML::anchor_t, Built> anchors_;
  YamlPtr root_;
};

}  // namespace

// Word processors and web pages curl quotes. YAML takes those for letters, and no key or value is meant to have them.
std::string without_curly_quotes(const std::string& plain) {
  constexpr std::array<std::string_view, 7> kMarks{"“", "”", "„", "‘", "’", "«", "»"};
  const auto opening = std::ranges::find_if(kMarks, [&](std::string_view mark) { return plain.starts_with(mark); });
  const auto closing = std::ranges::find_if(kMarks, [&](std::string_view mark) { return plain.ends_with(mark); });
  if (opening == kMarks.end() || closing == kMarks.end() || plain.size() < opening->size() + closing->size())
    return plain;
  const std::string inner = plain.substr(opening->size(), plain.size() - opening->size() - closing->size());
  return inner.find(*opening) == std::string::npos ? inner : plain;
}

YamlPtr parse_yaml(std::string_view bytes, const std::string& source, const Limits& limits, bool with_lines) {
  if (std::ssize(bytes) > limits.max_config_mb << 20)
    invalid(source, ": it is over ", limits.max_config_mb, " MB (max_config_mb)");
  // Text that is pasted from a web page has no-break spaces.
  std::string text = boost::replace_all_copy(decode_text_file(bytes), "\xC2\xA0", " ");
  if (text.find('\0') != std::string::npos) invalid(source, ": not a text file; save it as UTF-8");
  return TreeBuilder(std::move(text), source, limits, with_lines).parse();
}

}  // namespace tenon::core
