// A job that multiplies each row of a tensor by one matrix, whose weights are packed already.
#pragma once

#include "patches.hpp"

namespace tenon::cpu {

class DenseLayer {
 public:
  struct Operands {
    Slot x;
    Weights weights;
    Epilogue epilogue;
  };

  DenseLayer(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        shape_(op.weights.shape(frame)),
        patches_(as_rows(frame, op.x), {}, shape_, scratch),
        target_(op.epilogue.target(frame, scratch)) {}

  void run() const {
    multiply(frame_, {patches_.gather(frame_), shape_, op_.weights.panels(frame_, nullptr), target_, shape_.columns});
    op_.epilogue.finish(frame_, target_);
  }

 private:
  const Operands& op_;
  const Frame& frame_;
  WeightShape shape_;
  Patches patches_;
  Target target_;
};

}  // namespace tenon::cpu
