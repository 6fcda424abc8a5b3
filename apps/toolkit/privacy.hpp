// What is left out of a report that its user hands to others.
#pragma once

#include <string>

namespace tenon::toolkit {

// In paths, the home folder becomes ~ and the user's name becomes USER.
std::string without_user(std::string text);

// Messages quote a model's own names, and give the values of elements that differ.
std::string without_model_data(const std::string& message);

}  // namespace tenon::toolkit
