#include "toolkit/formats/wav.hpp"

#include "tenon/sdk/dtype.hpp"

namespace tenon::toolkit {
namespace {

constexpr uint16_t kPcm = 1;
constexpr uint16_t kFloat = 3;
constexpr uint16_t kExtensible = 0xFFFE;

template <class T>
T field(std::string_view chunk, size_t at) {
  if (chunk.size() < at + sizeof(T)) refuse("the WAV file's header is cut short");
  return sdk::load<T>(&chunk[at], 0);
}

struct Format {
  explicit Format(std::string_view chunk)
      : tag(field<uint16_t>(chunk, 0) == kExtensible ? field<uint16_t>(chunk, 24) : field<uint16_t>(chunk, 0)),
        channels(field<uint16_t>(chunk, 2)),
        rate(field<uint32_t>(chunk, 4)),
        frame_bytes(field<uint16_t>(chunk, 12)),
        sample_bytes(frame_bytes / std::max<size_t>(channels, 1)) {
    if (tag != kPcm && tag != kFloat) {
      const std::map<int, const char*> names{{2, "ADPCM"}, {6, "A-law"}, {7, "mu-law"}, {17, "ADPCM"}, {85, "MP3"}};
      refuse("the WAV file is compressed, as ", names.contains(tag) ? names.at(tag) : concat("format ", tag),
             "; save it as PCM");
    }
    const bool is_known =
        tag == kFloat ? sample_bytes == 4 || sample_bytes == 8 : sample_bytes >= 1 && sample_bytes <= 4;
    if (!is_known || sample_bytes * channels != frame_bytes || (field<uint16_t>(chunk, 14) + 7U) / 8 > sample_bytes)
      refuse("the WAV file is damaged: it has ", channels, " channels in frames of ", frame_bytes, " bytes");
    if (rate < kLeastRate || rate > kMostRate)
      refuse("the WAV file's rate is ", rate, " Hz, and not from ", kLeastRate, " to ", kMostRate);
  }

  float sample(const char* bytes) const {
    if (tag == kFloat) return sdk::load_as<float>(sample_bytes == 4 ? TENON_F32 : TENON_F64, bytes, 0);
    if (sample_bytes == 1) return static_cast<float>(static_cast<uint8_t>(*bytes) - 128) / 128;
    int32_t whole = 0;
    std::memcpy(reinterpret_cast<char*>(&whole) + 4 - sample_bytes, bytes, sample_bytes);
    return static_cast<float>(whole) / 0x1p31F;
  }

  uint16_t tag;
  size_t channels;
  int64_t rate;
  size_t frame_bytes;
  size_t sample_bytes;
};

// A program that writes to a pipe can't go back to fill in the length, and leaves 0 or a huge one. So does RF64.
std::string_view samples_in(std::string_view rest, uint64_t length, std::optional<uint64_t> long_length) {
  constexpr uint32_t kLeastStandIn = 0x7FFF0000;
  if (length >= kLeastStandIn && long_length.value_or(0) != 0) {
    length = *long_length;
  } else if (length >= kLeastStandIn || (length == 0 && !rest.starts_with("LIST"))) {
    return rest;
  }
  if (length > rest.size()) refuse("the WAV file is cut short: it has ", rest.size(), " of its ", length, " bytes");
  return rest.substr(0, length);
}

}  // namespace

Sound decode_wav(std::string_view bytes) {
  std::optional<Format> format;
  std::optional<uint64_t> long_length;
  std::optional<std::string_view> data;
  for (size_t at = 12; at + 8 <= bytes.size() && !(format && data);) {
    const std::string_view name = bytes.substr(at, 4);
    const size_t length = field<uint32_t>(bytes, at + 4);
    const std::string_view rest = bytes.substr(at + 8);
    if (name == "fmt ") format.emplace(rest.substr(0, length));
    if (name == "ds64") long_length = field<uint64_t>(rest, 8);
    if (name == "data") data = samples_in(rest, length, long_length);
    at += 8 + length;
    // Some programs leave out the zero that pads a chunk of odd length.
    if (length % 2 != 0 && at < bytes.size() && bytes[at] == '\0') ++at;
  }
  if (!format || !data) refuse("the WAV file is damaged or cut short: it has no ", format ? "data" : "fmt", " chunk");
  Sound sound{format->rate, static_cast<int64_t>(format->channels)};
  sound.samples.resize(data->size() / format->frame_bytes * format->channels);
  if (sound.samples.empty()) refuse("the WAV file has no samples");
  for (size_t i = 0; i < sound.samples.size(); ++i)
    sound.samples[i] = format->sample(&(*data)[i * format->sample_bytes]);
  return sound;
}

std::string encode_wav(const Sound& sound) {
  constexpr size_t kHeaderBytes = 44;
  const size_t length = 2 * sound.samples.size();
  if (length > UINT32_MAX - kHeaderBytes) refuse("it is too long for a WAV file");
  std::string bytes;
  const auto put = [&](size_t count, auto number) {
    for (size_t i = 0; i < count; ++i) bytes += static_cast<char>(static_cast<uint64_t>(number) >> 8 * i);
  };
  bytes += "RIFF";
  put(4, kHeaderBytes - 8 + length);
  bytes += "WAVEfmt ";
  put(4, 16);
  put(2, kPcm);
  put(2, sound.channels);
  put(4, sound.rate);
  put(4, 2 * sound.channels * sound.rate);
  put(2, 2 * sound.channels);
  put(2, 16);
  bytes += "data";
  put(4, length);
  for (const float sample : sound.samples) put(2, sdk::convert<int16_t>(std::round(sample * 32768)));
  return bytes;
}

}  // namespace tenon::toolkit
