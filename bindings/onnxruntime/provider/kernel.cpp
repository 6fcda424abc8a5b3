#include "provider/kernel.hpp"

namespace tenon::ort {
namespace {

Tensor input_at(const OrtKernelContext* context, size_t index) {
  const auto* value = get<const OrtValue*>(api->KernelContext_GetInput, context, index);
  const TensorView view(value);
  if (view.dtype == TENON_STRING) return Tensor::of_strings({view.dims.begin(), view.dims.end()}, strings_of(value));
  return (is_usable_in_place(view.dtype, view.data) ? borrowed : copied)(view.dtype, view.dims, view.data);
}

OrtValue* output_at(OrtKernelContext* context, size_t index, DimsView dims) {
  return get<OrtValue*>(api->KernelContext_GetOutput, context, index, dims.data(), dims.size());
}

// ONNX Runtime only gives memory for a shape. So this is empty for an output whose shape only the run can tell.
Tensor output_in_place(OrtKernelContext* context, size_t index, const tenon_port& port) {
  const DimsView dims = sdk::dims_of(port.shape);
  if (port.shape.rank == TENON_UNKNOWN || !sdk::all_known(dims) || !is_usable_in_place(port.dtype, nullptr)) return {};
  void* data = get<void*>(api->GetTensorMutableData, output_at(context, index, dims));
  return is_usable_in_place(port.dtype, data) ? borrowed(port.dtype, dims, data) : Tensor();
}

void copy_out(const Tensor& result, OrtValue* output) {
  if (result.dtype() != TENON_STRING) return store(result, get<void*>(api->GetTensorMutableData, output));
  size_t index = 0;
  for (const tenon_string& text : result.elements<tenon_string>())
    std::copy_n(text.data, text.bytes,
                get<char*>(api->GetResizedStringTensorElementBuffer, output, index++, text.bytes));
}

}  // namespace

Kernel::Kernel(Session session)
    : OrtNodeComputeInfo{kApiVersion},
      session_(std::move(session)),
      input_count_(session_.model().inputs().size()),
      outputs_(session_.model().outputs()) {
  CreateState = [](OrtNodeComputeInfo*, OrtNodeComputeContext*, void** state) {
    return guard([&] { *state = nullptr; });
  };
  ReleaseState = [](OrtNodeComputeInfo*, void*) {};
  Compute = [](OrtNodeComputeInfo* self, void*, OrtKernelContext* context) {
    return guard([&] { static_cast<Kernel*>(self)->run(context); });
  };
}

void Kernel::run(OrtKernelContext* context) const {
  std::vector<Tensor> tensors(input_count_);
  sdk::SmallVector<tenon_input> inputs;
  for (size_t i = 0; i < input_count_; ++i) inputs.push_back({nullptr, (tensors[i] = input_at(context, i)).get()});
  std::vector<Tensor> results(outputs_.size());
  sdk::SmallVector<size_t> to_copy;
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = output_in_place(context, i, outputs_[i]);
    if (!results[i]) to_copy.push_back(i);
  }
  detail::fill_outputs(results, [&](tenon_tensor** handles) {
    detail::call(tenon_session_run, session_.get(), inputs.data(), inputs.size(), handles, results.size(), nullptr);
  });
  for (const size_t i : to_copy) copy_out(results[i], output_at(context, i, results[i].dims()));
}

}  // namespace tenon::ort
