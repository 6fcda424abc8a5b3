// The values of a graph, for one set of shapes.
#pragma once

#include "plan/recorder.hpp"

namespace tenon::gpu {

// Whether the model or the options let a value of f32 be kept in f16.
bool may_be_half(const Options& options, GraphView graph, ValueId value);

class Frame : public Recorder {
 public:
  Frame(Gpu& gpu, const Tuner& tuner, GraphView graph, const std::vector<Constant>& constants)
      : Recorder(gpu, &tuner), graph_(graph), constants_(constants) {}

  // With `is_wide`, nothing is rounded to f16 that the graph doesn't cast to it.
  void reset(const tenon_bind_args& args, bool is_wide);

  GraphView graph() const { return graph_; }
  DimsView dims(ValueId value) const { return sdk::dims_of(args_.shapes[value]); }

  // An absent value gives an absent tensor, and no integers.
  Tensor get(ValueId value);
  Dims integers(ValueId value) const;

  // NULL unless the value is constant or bound.
  const void* contents(ValueId value) const;

  bool has(ValueId value) const { return static_cast<bool>(tensors_[value]); }
  void set(ValueId value, const Tensor& tensor) { tensors_[value] = tensor; }

  bool is_wide() const { return is_wide_; }

  // Whether the step that makes this value may round its factors to f16.
  bool allows_halves(ValueId value) const { return !is_wide_ && may_be_half(gpu().options(), graph_, value); }

  // How to keep a value. Unless the model itself declares it as f16, it is only that narrow if it `is_activation`:
  // positions, masks and the like need their bits.
  ElementType type_for(ValueId value, bool is_activation) const;

 private:
  GraphView graph_;
  const std::vector<Constant>& constants_;
  tenon_bind_args args_{};
  bool is_wide_ = false;
  std::vector<Tensor> tensors_;
};

}  // namespace tenon::gpu
