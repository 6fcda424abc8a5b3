// The sizes that a model leaves free, as its user sets them or as other inputs settle them.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::toolkit {

// An input that was made from something else, and in words what was done.
struct Fitted {
  Tensor tensor;
  std::string how;
};

// The inputs that a run needs, and then the optional ones.
std::vector<tenon_port> all_inputs(const Model& model);

class Sizes {
 public:
  // `shapes` are such as "x=1x3x416x640", and `dims` such as "batch=4". Throws unless they suit the model.
  Sizes(const Model& model, const std::vector<std::string>& shapes, const std::vector<std::string>& dims);

  // Those that are still free are TENON_UNKNOWN. Nothing if even their number is.
  std::optional<Dims> of(const tenon_port& port) const;

  // Its sizes then serve for other inputs' dimensions of the same names. Throws if the user has set others.
  void learn(const tenon_port& port, const Tensor& tensor);

  // The model, with the sizes that the user has set as its own.
  Model applied_to(const Model& model) const;

 private:
  void set_shape(std::string text, const Model& model);
  void set_dim(const std::string& text, const std::vector<tenon_port>& ports);
  std::optional<Dims> as_set(const tenon_port& port) const;

  std::map<std::string, Dims> shapes_;
  std::map<std::string, int64_t> set_;  // by a dimension's name
  std::map<std::string, int64_t> learnt_;
};

}  // namespace tenon::toolkit
