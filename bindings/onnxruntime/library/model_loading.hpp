// A model from a client's file or bytes, with the changes that its session's options ask for.
#pragma once

#include <variant>

#include "library/session_options.hpp"

namespace tenon::ort {

// The bytes are only borrowed for the call.
using ModelSource = std::variant<std::filesystem::path, std::span<const std::byte>>;

Model load_model(const ModelSource& given, const OrtSessionOptions& options, const Config& config);

}  // namespace tenon::ort
