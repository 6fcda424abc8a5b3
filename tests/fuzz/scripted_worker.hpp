// Takes the place of platform/process.hpp: a "worker" is a thread, which answers each request from a script.
#pragma once

#include <string>
#include <vector>

namespace tenon::fuzz {

// Workers take these replies in turn. After the last they close their lanes.
void set_replies(std::vector<std::string> replies);

}  // namespace tenon::fuzz
