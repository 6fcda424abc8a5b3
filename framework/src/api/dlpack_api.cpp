// DLPack's structs are declared here by their layout in version 1, since few systems have that header yet.
#include "api/handles.hpp"
#include "tenon/sdk/strides.hpp"

using namespace tenon;
using namespace tenon::core;

struct DLManagedTensorVersioned {
  uint32_t major;
  uint32_t minor;
  void* manager;
  void (*deleter)(DLManagedTensorVersioned*);
  uint64_t flags;

  void* data;
  int32_t device_type;
  int32_t device_id;
  int32_t rank;
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;
  int64_t* dims;
  int64_t* strides;  // in elements; NULL for dense
  uint64_t byte_offset;
};

namespace {

constexpr uint64_t kReadOnly = 1;
constexpr uint64_t kPaddedToBytes = 4;
constexpr int32_t kCpu = 1;
constexpr int32_t kCudaHost = 3;
constexpr int32_t kRocmHost = 11;

std::optional<uint8_t> dlpack_code(tenon_dtype dtype) {
  switch (dtype) {
    case TENON_BF16: return 4;
    case TENON_C64:
    case TENON_C128: return 5;
    case TENON_BOOL: return 6;
    case TENON_F8E4M3FN: return 10;
    case TENON_F8E4M3FNUZ: return 11;
    case TENON_F8E5M2: return 12;
    case TENON_F8E5M2FNUZ: return 13;
    case TENON_F8E8M0: return 14;
    case TENON_F4E2M1: return 17;
    case TENON_STRING: return std::nullopt;
    default: return sdk::is_float(dtype) ? 2 : sdk::is_signed(dtype) ? 0 : 1;
  }
}

tenon_dtype dtype_from_dlpack(const DLManagedTensorVersioned& given) {
  if (given.bits < 8 && (given.flags & kPaddedToBytes) == 0)
    unsupported("DLPack elements of under 8 bits must be padded");
  for (const sdk::DtypeInfo& each : sdk::kDtypes) {
    if (dlpack_code(each.dtype) == given.code && sdk::dtype_bits(each.dtype) == given.bits && given.lanes == 1)
      return each.dtype;
  }
  unsupported("Tenon has no type for DLPack's code ", int{given.code}, " with ", int{given.bits}, " bits and ",
              given.lanes, " lanes");
}

Tensor gathered(const Tensor& first, DimsView strides) {
  Tensor dense = Tensor::allocate(first.dtype, first.dims);
  const auto size = static_cast<int64_t>(sdk::dtype_size(first.dtype));
  Dims index(first.dims.size(), 0);
  int64_t at = 0;
  for (std::byte *to = dense.data, *end = to + dense.bytes(); to != end;) {
    to = std::copy_n(first.data + at * size, size, to);
    for (size_t axis = index.size(); axis-- > 0;) {
      at += strides[axis];
      if (++index[axis] < first.dims[axis]) break;
      at -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return dense;
}

struct Exported : DLManagedTensorVersioned {
  Tensor tensor;
  Dims own_strides;
};

}  // namespace

tenon_status TENON_CALL tenon_tensor_from_dlpack(DLManagedTensorVersioned* managed, tenon_tensor** out_tensor,
                                                 tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    const DLManagedTensorVersioned& given = required(managed, "the DLPack tensor");
    if (given.major != 1) unsupported("the tensor has DLPack version ", given.major, "; expected 1");
    if (given.device_type != kCpu && given.device_type != kCudaHost && given.device_type != kRocmHost)
      unsupported("the DLPack tensor is on a device of type ", given.device_type, "; expected host memory");
    const tenon_dtype dtype = dtype_from_dlpack(given);
    const auto loan = std::make_shared<Loan>();
    Tensor tensor{dtype, checked_dims(dtype, {given.rank, given.dims}), nullptr, loan};
    if (tensor.bytes() != 0)
      tensor.data = &required(static_cast<std::byte*>(given.data), "its data") + given.byte_offset;
    const Dims dense = sdk::dense_strides(tensor.dims);
    const DimsView strides = given.strides != nullptr ? DimsView(given.strides, dense.size()) : DimsView(dense);
    bool is_shared = tensor.is_aligned();
    for (size_t i = 0; i < dense.size(); ++i) is_shared &= tensor.dims[i] == 1 || strides[i] == dense[i];
    auto handle = std::make_unique<tenon_tensor>(is_shared ? tensor : gathered(tensor, strides));
    handle->is_read_only = is_shared && (given.flags & kReadOnly) != 0;
    const auto call_deleter = [](void* context) {
      auto* gone = static_cast<DLManagedTensorVersioned*>(context);
      if (gone->deleter != nullptr) gone->deleter(gone);
    };
    loan->arm(call_deleter, managed);
    return handle;
  });
}

tenon_status TENON_CALL tenon_tensor_to_dlpack(tenon_tensor* tensor, DLManagedTensorVersioned** out_managed,
                                               tenon_error** error) {
  return api_create(out_managed, error, [&] {
    const Tensor elements = required(tensor, "the tensor").move_to_host();
    const std::optional<uint8_t> code = dlpack_code(elements.dtype);
    if (!code) unsupported("DLPack has no strings");
    const int bits = sdk::dtype_bits(elements.dtype);
    auto made = std::make_unique<Exported>(Exported{{}, elements, sdk::dense_strides(elements.dims)});
    static_cast<DLManagedTensorVersioned&>(*made) = {
        .major = 1,
        .minor = 1,
        .manager = made.get(),
        .deleter = [](DLManagedTensorVersioned* self) { delete static_cast<Exported*>(self->manager); },
        .flags = (tensor->is_read_only ? kReadOnly : 0) | (bits < 8 ? kPaddedToBytes : 0),
        .data = elements.bytes() != 0 ? elements.data : nullptr,
        .device_type = kCpu,
        .rank = static_cast<int32_t>(elements.dims.size()),
        .code = *code,
        .bits = static_cast<uint8_t>(bits),
        .lanes = 1,
        .dims = made->tensor.dims.data(),
        .strides = made->own_strides.data()};
    return made;
  });
}
