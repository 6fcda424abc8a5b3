// ONNX Runtime's own format for models, which holds an ONNX graph in FlatBuffers. Clients embed such models: the Rust
// crate clones a tensor by running one.
#pragma once

#include <string>
#include <string_view>

namespace tenon::ort {

bool is_ort_format(std::string_view bytes);

// The same model as an ONNX file.
std::string onnx_from_ort_format(std::string_view bytes);

}  // namespace tenon::ort
