// For testing kernels: every temporary starts full of NaNs, and is followed by words that no kernel may change.
#pragma once

#include "recorder.hpp"

namespace tenon::gpu {

// Call it when all else is recorded. Temporaries then share no memory, and all of them are downloaded.
void add_guards(Recorder& recorder);

// Throws if a guard has changed.
void check_guards(const Recorder& recorder, const std::byte* downloaded);

}  // namespace tenon::gpu
