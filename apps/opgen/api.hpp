// The ops as an app calls them: the definitions with the overlays applied. Each language's writer reads this.
#pragma once

#include <map>
#include <string_view>

#include "graph/definition.hpp"

namespace tenon::opgen {

using core::ArgumentDefinition;
using core::AttributeDefinition;
using core::OpDefinition;

// A place in the facade, such as nn.Conv.
struct Endpoint {
  std::string group;
  std::string name;
  std::string replacement;  // what to use, if this one is deprecated
  std::string where;        // the file and line that made it
};

enum class Visibility { kVisible, kHidden, kSkipped };

// What the compiler can know of an element type: `fixed`, or else that of `variable`, or else nothing.
struct ElementType {
  tenon_dtype fixed = TENON_DTYPE_NONE;
  std::string variable;
  std::vector<tenon_dtype> allowed;
};

// An input, an output or an attribute.
struct Member {
  std::string id;  // as in the definition
  std::string name;
  std::string doc;
};

struct Operand : Member {
  ElementType type;
  bool optional = false;
  bool list = false;
  std::string type_from;  // the id of the attribute that decides, where it is given
};

struct Setting : Member {
  std::string kind;  // as in the definition, or bool, or type
  bool required = false;
  std::optional<std::string> default_value;
  std::vector<std::string> values;
  ElementType type;  // of one that decides an output's type

  // Its doc, legal values and default.
  std::string description() const;
};

struct ApiOp {
  std::string id;  // with its domain
  std::string doc;
  std::vector<Endpoint> endpoints;  // the first is its home
  Visibility visibility = Visibility::kVisible;
  std::string why_skipped;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::vector<Setting> settings;

  const Endpoint& home() const { return endpoints.front(); }

  // Those up to the last that is required.
  size_t leading_inputs() const;

  // Those that a call gives unless it asks for all. If every output is optional, that is all.
  size_t main_outputs() const;
  bool has_more_outputs() const { return main_outputs() < outputs.size(); }
  bool has_output_list() const { return outputs.back().list; }

  // Whether one of the first `count` inputs has the variable.
  bool binds(const std::string& variable, size_t count) const;

  // The type of `output`, where the first `count` inputs are given, and the optional type attributes are or are not.
  ElementType type_of(const Operand& output, size_t count, bool with_types) const;
};

ApiOp api_of(const OpDefinition& op);

// Each group's endpoints, by name.
struct Entry {
  const ApiOp* op;
  const Endpoint* endpoint;
  bool is_home() const { return endpoint == &op->home(); }
  bool is_visible() const { return op->visibility == Visibility::kVisible; }
};
using Groups = std::map<std::string, std::vector<Entry>>;

// Leaves out the ops that are skipped. Two endpoints that some language would spell alike are an error.
Groups group_ops(const std::vector<ApiOp>& ops);

}  // namespace tenon::opgen
