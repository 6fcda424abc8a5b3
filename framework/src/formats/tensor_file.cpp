#include "formats/tensor_file.hpp"

#include "base/text.hpp"
#include "formats/npy.hpp"
#include "formats/onnx_tensor.hpp"
#include "formats/protobuf.hpp"

namespace tenon::core {
namespace {

Tensor read_tensor(const std::shared_ptr<ModelFiles>& files) {
  constexpr std::string_view kExpected = "a .npy or .pb tensor";
  if (is_npy(files->bytes())) return read_npy(files->bytes());
  reject_lookalike(files->bytes(), kExpected);
  try {
    const Tensor mapped = read_tensor_proto(files->bytes(), files).tensor;
    if (sdk::dtype_size(mapped.dtype) == 0) unsupported("ONNX element type ", mapped.dtype, " is not supported");
    return Tensor::copy_of(mapped.dtype, mapped.dims, mapped.data);
  } catch (const MalformedMessage&) {
    invalid("not ", kExpected, ", or a damaged one");
  }
}

}  // namespace

Tensor load_tensor(const Path& file) {
  const auto files = ModelFiles::open(file);
  return with_context([&] { return files->name(); }, [&] { return read_tensor(files); });
}

Tensor load_tensor_bytes(std::string_view bytes) {
  const auto files = std::make_shared<ModelFiles>("the tensor");
  files->set_bytes(bytes);
  return read_tensor(files);
}

void save_tensor(const Tensor& tensor, const Path& file, std::string_view name) {
  const std::string extension = to_lower(to_utf8(file.extension()));
  const EncodedTensor encoded = with_context([&] { return to_utf8(file.filename()); },
                                             [&] {
                                               if (extension == ".pb") return encode_tensor_proto(tensor, name);
                                               if (extension != ".npy") invalid("the name must end in .npy or .pb");
                                               return encode_npy(tensor);
                                             });
  write_file_atomically(file, {encoded.header, encoded.rest});
}

}  // namespace tenon::core
