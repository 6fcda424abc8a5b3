// A YAML document as a plain tree that knows where each part was written. It refuses what yaml-cpp would misread.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"

namespace tenon::core {

struct YamlNode;
using YamlPtr = std::shared_ptr<const YamlNode>;

struct YamlEntry {
  YamlPtr key;
  YamlPtr value;
};

struct YamlNode {
  enum class Kind { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  std::string where;  // "tenon.yaml:7:5"
  std::string text;   // of a scalar, as written
  std::vector<YamlPtr> items;
  std::vector<YamlEntry> entries;  // in the order written, with `<<` merged in
  bool aliased = false;            // some `*alias` refers to this node

  bool is_null() const { return kind == Kind::kNull; }

  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    invalid(where, ": ", parts...);
  }

  // Each of these throws if the node is something else. `what` names it in the message.
  const std::string& as_text(std::string_view what) const;
  int64_t as_integer(std::string_view what, int64_t least, int64_t most) const;
  bool as_bool(std::string_view what) const;
  std::string as_choice(std::string_view what, const std::vector<std::string>& choices) const;  // in any letter case
  const std::vector<YamlEntry>& as_map(std::string_view what) const;                            // null is empty
  std::vector<const YamlNode*> as_list(std::string_view what) const;  // null is empty; a lone scalar is one item
};

// `bytes` may be UTF-8 or UTF-16. `source` starts each message. Without `with_lines`, it alone says where.
YamlPtr parse_yaml(std::string_view bytes, const std::string& source, const Limits& limits = {},
                   bool with_lines = true);

// The entries of a map that has a fixed set of keys. A key's letter case doesn't matter, nor does - against _.
class YamlFields {
 public:
  // `what` is the map's place in the document, such as "backends.cpu", or empty for the top.
  YamlFields(const YamlNode& map, const std::string& what, const std::vector<std::string>& keys);

  // NULL if the key is absent or has no value.
  const YamlNode* find(std::string_view key) const;
  const YamlNode& require(std::string_view key) const;

 private:
  const YamlNode& map_;
  std::vector<std::pair<std::string, const YamlNode*>> fields_;
};

// The text inside “these” or their like, or else all of it.
std::string without_curly_quotes(const std::string& plain);

// The one spelling of a key.
std::string canonical_key(std::string_view key);

}  // namespace tenon::core
