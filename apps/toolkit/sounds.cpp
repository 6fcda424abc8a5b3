#include "toolkit/sounds.hpp"

#include <numeric>

#include "tenon/sdk/dtype.hpp"
#include "toolkit/resampling.hpp"

namespace tenon::toolkit {
namespace {

// Time is the last axis that isn't 1 or 2. Any other is 1, but for a batch in front and a pair of channels beside it.
struct SoundLayout {
  size_t time = 0;
  int64_t channels = 1;
  bool is_interleaved = false;

  size_t index(int64_t frames, int64_t item, int64_t c, int64_t frame) const {
    return static_cast<size_t>(item * channels * frames + (is_interleaved ? frame * channels + c : c * frames + frame));
  }
};

std::optional<SoundLayout> layout_of(tenon_dtype dtype, const Dims& dims, bool is_batch_first) {
  if (dims.empty() || !(sdk::is_float(dtype) || dtype == TENON_I16) || std::ranges::count(dims, 0) != 0)
    return std::nullopt;
  SoundLayout layout{dims.size() - 1};
  while (layout.time > 0 && (dims[layout.time] == 1 || dims[layout.time] == 2)) --layout.time;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (axis == layout.time || dims[axis] == 1 || dims[axis] == TENON_UNKNOWN) continue;
    const bool is_beside = axis + 1 == layout.time || axis == layout.time + 1;
    if (dims[axis] == 2 && is_beside && layout.channels == 1 && !(axis == 0 && is_batch_first)) {
      layout = {layout.time, 2, axis > layout.time};
    } else if (axis != 0) {
      return std::nullopt;
    }
  }
  return layout;
}

// The channel `c` of that many: a recording with another number of them is mixed.
std::vector<float> channel_of(const Sound& sound, int64_t c, int64_t channels) {
  std::vector<float> samples(static_cast<size_t>(sound.frames()));
  for (const float* frame = sound.samples.data(); float& sample : samples) {
    sample = channels == sound.channels
                 ? frame[c]
                 : std::accumulate(frame, frame + sound.channels, 0.0F) / static_cast<float>(sound.channels);
    frame += sound.channels;
  }
  return samples;
}

}  // namespace

Fitted fit_sound(const Sound& sound, const tenon_port& port, Dims dims, int64_t rate) {
  const bool is_batch_first = port.shape.rank > 0 && port.shape.dims[0] == TENON_UNKNOWN;
  const std::optional<SoundLayout> layout = layout_of(port.dtype, dims, is_batch_first);
  if (!layout) {
    refuse("input ", quote(port.name), " is ", type_text(port),
           ", which is no waveform; for a spectrogram, give a .npy file");
  }
  const int64_t whole = (sound.frames() * rate + sound.rate - 1) / sound.rate;
  if (dims[layout->time] == TENON_UNKNOWN) dims[layout->time] = whole;
  std::ranges::replace(dims, TENON_UNKNOWN, 1);
  const Tensor tensor(port.dtype, dims);
  void* const data = tensor.bytes().data();
  const int64_t frames = dims[layout->time];
  const int64_t kept = std::min(frames, whole);
  const int64_t items = static_cast<int64_t>(element_count(tensor)) / frames / layout->channels;
  for (int64_t c = 0; c < layout->channels; ++c) {
    std::vector<float> samples = channel_of(sound, c, layout->channels);
    if (rate != sound.rate) samples = resampled(samples, sound.rate, rate, kept);
    for (int64_t i = 0; i < items * kept; ++i) {
      const float sample = samples[static_cast<size_t>(i % kept)];
      sdk::store_as(port.dtype, data, layout->index(frames, i / kept, c, i % kept),
                    port.dtype == TENON_I16 ? std::round(sample * 32768) : sample);
    }
  }
  const double seconds = static_cast<double>(sound.frames()) / static_cast<double>(sound.rate);
  std::vector<std::string> steps{concat(number_text(seconds, 4), " s at ", sound.rate, " Hz")};
  if (sound.channels != layout->channels)
    steps.push_back(sound.channels == 1 ? "on both channels" : concat("mixed from ", sound.channels, " channels"));
  if (rate != sound.rate) steps.push_back(concat("resampled to ", rate, " Hz"));
  if (frames < whole) steps.push_back(concat("cut to the first ", frames, " of ", whole, " samples"));
  if (frames > whole) steps.push_back(concat("padded with silence from ", whole, " to ", frames, " samples"));
  if (items > 1) steps.push_back(concat("repeated ", items, " times"));
  return {tensor, joined(steps)};
}

std::optional<Sound> sound_of(const Tensor& tensor) {
  constexpr int64_t kLeastFrames = 64;
  const Dims dims(tensor.dims().begin(), tensor.dims().end());
  const std::optional<SoundLayout> layout = layout_of(tensor.dtype(), dims, false);
  if (!layout || dims[layout->time] < kLeastFrames) return std::nullopt;
  const int64_t frames = dims[layout->time];
  const void* const data = tensor.bytes().data();
  Sound sound{0, layout->channels, std::vector<float>(element_count(tensor))};
  for (int64_t i = 0; float& sample : sound.samples) {
    const int64_t frame = i / sound.channels;
    sample = sdk::load_as<float>(tensor.dtype(), data,
                                 layout->index(frames, frame / frames, i++ % sound.channels, frame % frames));
    if (tensor.dtype() == TENON_I16) sample /= 32768;
  }
  return sound;
}

bool sounds_like_a_recording(const Sound& sound) {
  constexpr int64_t kLeastFrames = 4200;  // past the longest usual embedding
  const auto [least, most] = std::ranges::minmax(sound.samples);
  return sound.frames() >= kLeastFrames && least < 0 && most > 0 && least > -1.5 && most < 1.5;
}

}  // namespace tenon::toolkit
