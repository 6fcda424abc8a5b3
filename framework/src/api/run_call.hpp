// The tensors of one run or eager op, between the app's handles and the runtime.
#pragma once

#include <memory_resource>

#include "api/handles.hpp"

namespace tenon::core {

// With up to kMostOnStack inputs and as many outputs, all in host memory, it allocates nothing.
class RunCall {
 public:
  // `name(is_output, index)` is for messages.
  using Namer = std::function<std::string(bool, size_t)>;

  RunCall(size_t input_count, std::span<tenon_tensor*> outputs, const tenon_run_options* options, Namer name);

  void set_input(size_t index, const tenon_tensor& tensor);
  void drop_axes(size_t index);  // of the input that was set last, which has one element
  void keep_on_device_by_default();

  // Once the inputs are set. An output that is also an input is set aside until the run has succeeded.
  void separate_operands();

  std::span<const Tensor* const> inputs() const { return inputs_; }
  std::span<Tensor> results() { return results_; }
  const AppOptions& options() const { return options_; }

  // Gives the app a handle for each result that it brought none for, and fills the outputs that were set aside.
  void hand_over();

 private:
  void set_aside(size_t output, size_t input);
  void fill_outputs_set_aside();

  static constexpr size_t kMostOnStack = 128;

  alignas(Tensor) std::array<std::byte, kMostOnStack * (sizeof(Tensor) + 9 * sizeof(void*))> stack_;
  std::pmr::monotonic_buffer_resource memory_{stack_.data(), stack_.size(), std::pmr::new_delete_resource()};
  std::pmr::vector<const Tensor*> inputs_{&memory_};
  std::pmr::vector<Tensor> results_{&memory_};
  std::pmr::vector<Tensor> input_copies_{&memory_};  // the inputs that may move meanwhile, or have lost their axes
  std::pmr::vector<int32_t> kept_{&memory_};
  std::pmr::vector<size_t> replaced_inputs_{&memory_};
  std::pmr::vector<size_t> set_aside_{&memory_};
  std::span<tenon_tensor*> outputs_;
  AppOptions options_;
  Namer name_;
};

}  // namespace tenon::core
