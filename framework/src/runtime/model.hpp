// A model as it is before any device is chosen. Immutable, so that many sessions can share it.
#pragma once

#include "formats/onnx_import.hpp"
#include "graph/specialize.hpp"

namespace tenon::core {

class Model {
 public:
  // Errors name the file. A model with unsupported ops still loads, so that it can be inspected.
  explicit Model(std::shared_ptr<ModelFiles> files, const CustomOps* custom_ops = nullptr,
                 std::set<std::string> given_inputs = {});

  // Of a graph whose types and shapes have been inferred.
  explicit Model(Graph graph);

  const std::string& name() const { return files_->name(); }
  const Graph& graph() const { return onnx_.graph; }
  const ModelInfo& info() const { return onnx_.info; }
  bool has_problems() const;

  // The ops that a plugin might define, and the model read again with such definitions.
  const std::set<std::string>& foreign_ops() const { return onnx_.foreign_ops; }
  Model with(const CustomOps& custom_ops) const {
    return Model(files_, &custom_ops, given_inputs_).with_shapes(shapes_);
  }

  // The inputs that have an initializer, which are constants here, and the model read again with some as inputs.
  const std::vector<Port>& optional_inputs() const { return onnx_.optional_inputs; }
  Model with_inputs(const std::set<std::string>& names) const {
    return Model(files_, nullptr, names).with_shapes(shapes_);
  }

  // As tenon_model_with_shapes and tenon_model_prefix.
  Model with_shapes(const InputShapes& shapes) const;
  Model prefix(size_t node_count) const;

  void release_pages() const { files_->release_pages(); }

  // Throws unless `inputs`, in the model's order, have the types and shapes that it declares.
  void check_inputs(std::span<const Tensor* const> inputs) const;

  // A sentence about two inputs that give one named dimension different sizes, or nothing. That is legal, since
  // exporters reuse names freely, but it is the likely cause when shapes clash inside the model.
  std::string describe_disagreement(std::span<const Tensor* const> inputs) const;

 private:
  void finish();

  std::shared_ptr<ModelFiles> files_;
  std::set<std::string> given_inputs_;
  InputShapes shapes_;
  OnnxModel onnx_;
};

}  // namespace tenon::core
