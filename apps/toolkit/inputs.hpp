// A run's inputs, from what a user has: files, typed values, or nothing.
#pragma once

#include "toolkit/pictures.hpp"

namespace tenon::toolkit {

// What an input gets that isn't given. Made-up reals are random, in [0, 1), and whole numbers are 1, which suits a
// token, a mask and a divisor alike.
enum class Missing { kNothing, kZeros, kMadeUp };

struct InputRequest {
  std::vector<std::string> given{};   // each NAME=FILE or NAME=VALUES. An .npz, or a model's only input, needs no name.
  std::vector<std::string> shapes{};  // as Sizes takes them
  std::vector<std::string> dims{};
  PixelOptions pixels{};
  std::optional<int64_t> rate{};  // of the model's sound
  Missing missing = Missing::kNothing;

  // Reads a picture in a format other than JPEG and PNG, if it can.
  std::function<std::optional<Picture>(const std::string& file)> read_other_picture{};
};

struct InputOrigin {
  std::string file;  // empty if it has none
  std::string how;   // what was done to make it; empty if nothing was
  bool is_made_up = false;
  std::vector<size_t> guessed_axes{};  // whose sizes nothing settled, and are 1
  bool is_recording = false;
};

struct PreparedInputs {
  Inputs tensors;
  std::map<std::string, InputOrigin> origins;

  // As the user, the model's metadata or its input for a rate gives it, or else as a recording has it.
  std::optional<int64_t> rate;
};

// An input has to be fitted or made up, and neither the model nor the user says to what shape.
struct ShapeUnknown : std::runtime_error {
  explicit ShapeUnknown(const std::string& name)
      : runtime_error("input " + quote(name) + " has no declared shape"), input(name) {}

  std::string input;
};

// Errors name the file or the value.
PreparedInputs prepare_inputs(const Model& model, const InputRequest& request);

}  // namespace tenon::toolkit
