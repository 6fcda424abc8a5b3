// Ops that plugins define.
#pragma once

#include <map>
#include <set>

#include "graph/shape_expression.hpp"

namespace tenon::core {

class CustomOp {
 public:
  // Errors give the definition's line.
  explicit CustomOp(OpDefinition definition);
  CustomOp(const CustomOp&) = delete;
  CustomOp& operator=(const CustomOp&) = delete;

  const OpSchema& schema() const { return schema_; }

  // Whether a kernel of one can rely on the checks of the other.
  bool means_the_same(const CustomOp& other) const { return meaning() == other.meaning(); }

  std::set<std::string> backends;  // those that define it so. No other is offered it.

 private:
  static void infer_shapes(ShapeContext& context);
  void read_shapes();
  std::string meaning() const;

  OpDefinition definition_;
  std::string name_;
  std::vector<std::string> choices_;  // by attribute
  std::vector<ArgumentSchema> inputs_;
  std::vector<ArgumentSchema> outputs_;
  std::vector<AttributeSchema> attributes_;
  std::vector<ShapeExpression> conditions_;
  std::vector<ShapeExpression> shapes_;  // by output
  OpSchema schema_{};
};

using CustomOpPtr = std::shared_ptr<const CustomOp>;

class CustomOps {
 public:
  // An op that is defined already, by Tenon or otherwise by an earlier backend, stays as it is.
  void add(const std::string& backend, const std::string& definitions);

  CustomOpPtr find(const std::string& name) const;
  std::vector<CustomOpPtr> all() const;

 private:
  std::map<std::string, std::shared_ptr<CustomOp>> by_name_;
};

}  // namespace tenon::core
