// Between recordings and tensors.
#pragma once

#include "toolkit/formats/wav.hpp"
#include "toolkit/sizes.hpp"

namespace tenon::toolkit {

// `dims` are the input's, with the sizes that are still free unknown. `rate` is the model's.
Fitted fit_sound(const Sound& sound, const tenon_port& port, Dims dims, int64_t rate);

// With no rate. Nothing unless it has one or two channels, and all else is time. A batch is played item after item.
std::optional<Sound> sound_of(const Tensor& tensor);

// Whether it is long, and swings about zero within full scale, which scores and embeddings don't.
bool sounds_like_a_recording(const Sound& sound);

}  // namespace tenon::toolkit
