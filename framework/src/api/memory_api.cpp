#include "api/handles.hpp"
#include "base/text.hpp"

using namespace tenon;
using namespace tenon::core;

namespace {

MemoryUse use_in_place(Host& host, const char* place) {
  if (place == nullptr) return host.ledger().total_use();
  const DeviceSelector wanted = DeviceSelector::parse(required_name(place, "the place"));
  const DeviceListPtr device_list = host.device_list();
  if (wanted != DeviceSelector{Ledger::kHostMemory} && !device_list->knows(wanted))
    fail(TENON_NOT_FOUND, device_list->why_missing(wanted));
  return host.ledger().use_in([&](const std::string& label) {
    const DeviceSelector own = DeviceSelector::parse(label);
    return wanted.matches(own.backend, own.id);
  });
}

}  // namespace

tenon_status TENON_CALL tenon_tensor_upload(const tenon_host* host, const char* backend, const tenon_tensor* tensor,
                                            tenon_tensor** out_tensor, tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    const Tensor elements = required(tensor, "the tensor").elements();
    DeviceSelector selector = DeviceSelector::parse(text_or_empty(backend));
    if (selector.backend.empty()) selector = current->preferred();
    return std::make_unique<tenon_tensor>(uploaded(*current, current->ready_device(selector), elements));
  });
}

tenon_status TENON_CALL tenon_tensor_wrap_buffer(const tenon_host* host, const char* backend, tenon_dtype dtype,
                                                 tenon_shape shape, const tenon_native_buffer* buffer,
                                                 tenon_release release, void* context, tenon_tensor** out_tensor,
                                                 tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    const DeviceSelector selector = DeviceSelector::parse(required_name(backend, "the backend"));
    if (std::ranges::count(current->setup().lent_contexts, selector.backend, &LentContext::backend) == 0)
      invalid("no context has been lent to ", quote(backend));
    const tenon_native_buffer native = read_options(&required(buffer, "the buffer"));
    if (native.handle == 0) invalid("the buffer's handle is NULL");
    const DimsView dims = checked_dims(dtype, shape);
    if (dtype == TENON_STRING) invalid("a device's buffer can't hold strings");
    const size_t bytes = sdk::byte_count(dtype, dims);
    if (native.bytes < bytes)
      invalid(sdk::type_text(dtype, dims), " needs ", bytes, " bytes, and the buffer has ", native.bytes);
    const auto loan = std::make_shared<Loan>();
    auto handle = std::make_unique<tenon_tensor>(
        bytes == 0 ? Tensor{dtype, dims, nullptr, loan}
                   : DeviceBuffer::borrow(*current, current->ready_device(selector), dtype, dims, native, loan));
    loan->arm(release, context);
    return handle;
  });
}

tenon_status TENON_CALL tenon_host_memory_use(const tenon_host* host, const char* place, tenon_memory_use* out_use,
                                              tenon_error** error) {
  return api_call(error, [&] {
    const MemoryUse use = use_in_place(*required(host, "the host").current(), place);
    const auto count = [](int64_t number) { return static_cast<uint64_t>(std::max<int64_t>(number, 0)); };
    write_result(out_use, {0, count(use.tensors), count(use.tensor_bytes), count(use.bytes), count(use.peak_bytes)});
  });
}

void TENON_CALL tenon_host_reset_peaks(tenon_host* host) {
  if (host != nullptr && !host->origin.is_inherited()) host->current()->ledger().reset_peaks();
}
