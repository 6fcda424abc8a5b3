// An output as a person reads it: its values, or its best classes.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::toolkit {

// Elements from `first` on, as text. None for a type that has no plain spelling.
std::vector<std::string> values_text(const Tensor& tensor, size_t first, size_t count, int digits = 6);

struct Class {
  size_t index = 0;
  std::string label;  // empty if there is none
  double score = 0;
  double chance = 0;  // the score if all lie from 0 to 1, and else their softmax
};

// The best five of `count` scores from `first` on. None unless those are finite reals along one axis, and no recording.
std::vector<Class> top_classes(const Tensor& tensor, size_t first, size_t count,
                               const std::vector<std::string>& labels);

// One to a line. They only serve if there is one for each score.
std::vector<std::string> read_labels(const std::string& file);

// Those of the labels.txt in the model's folder, if it has one.
std::vector<std::string> labels_beside(const std::string& model_file);

}  // namespace tenon::toolkit
