#include "support/onnx_builder.hpp"

#include <protozero/pbf_writer.hpp>

namespace tenon::test {

// The numbers are the fields of onnx.proto.
using Writer = protozero::pbf_writer;

OnnxBuilder::Name OnnxBuilder::input(const Name& name, const Integers& dims, tenon_dtype dtype) {
  Writer graph(graph_);
  Writer value(graph, 11);
  value.add_string(1, name);
  Writer type(value, 2);
  Writer tensor(type, 1);
  tensor.add_int32(1, dtype);
  Writer shape(tensor, 2);
  for (const int64_t size : dims) {
    Writer dim(shape, 1);
    size < 0 ? dim.add_string(2, "n") : dim.add_int64(1, size);
  }
  return name;
}

OnnxBuilder::Name OnnxBuilder::constant(tenon_dtype dtype, const Integers& dims, const void* data, size_t bytes) {
  Name name = "c" + std::to_string(count_++);
  Writer graph(graph_);
  Writer tensor(graph, 5);
  for (const int64_t size : dims) tensor.add_int64(1, size);
  tensor.add_int32(2, dtype);
  tensor.add_string(8, name);
  tensor.add_bytes(9, static_cast<const char*>(data), bytes);
  return name;
}

OnnxBuilder::Name OnnxBuilder::floats(const Integers& dims, const std::vector<float>& values) {
  return constant(TENON_F32, dims, values.data(), values.size() * sizeof(float));
}

OnnxBuilder::Name OnnxBuilder::external(const Integers& dims, const std::string& location) {
  Name name = "c" + std::to_string(count_++);
  Writer graph(graph_);
  Writer tensor(graph, 5);
  for (const int64_t size : dims) tensor.add_int64(1, size);
  tensor.add_int32(2, TENON_F32);
  tensor.add_string(8, name);
  tensor.add_int32(14, 1);
  Writer entry(tensor, 13);
  entry.add_string(1, "location");
  entry.add_string(2, location);
  return name;
}

OnnxBuilder::Name OnnxBuilder::integers(const Integers& dims, const Integers& values) {
  return constant(TENON_I64, dims, values.data(), values.size() * sizeof(int64_t));
}

OnnxBuilder::Name OnnxBuilder::op(const std::string& op, const std::vector<Name>& inputs,
                                  const std::map<std::string, Integers>& attributes) {
  Name output = "v" + std::to_string(count_++);
  Writer graph(graph_);
  Writer node(graph, 1);
  for (const Name& name : inputs) node.add_string(1, name);
  node.add_string(2, output);
  node.add_string(4, op);
  for (const auto& [name, values] : attributes) {
    const bool is_list = name == "axes" || name == "perm" || name == "pads" || name == "kernel_shape";
    Writer attribute(node, 5);
    attribute.add_string(1, name);
    for (const int64_t value : values) attribute.add_int64(is_list ? 8 : 3, value);
    attribute.add_int32(20, is_list ? 7 : 2);
  }
  return output;
}

std::string OnnxBuilder::finish(const std::vector<Name>& outputs) const {
  std::string graph = graph_;
  Writer graph_writer(graph);
  for (const Name& name : outputs) Writer(graph_writer, 12).add_string(1, name);
  std::string model;
  Writer writer(model);
  writer.add_int64(1, 8);
  writer.add_message(7, graph);
  Writer(writer, 8).add_int64(2, 17);
  return model;
}

}  // namespace tenon::test
