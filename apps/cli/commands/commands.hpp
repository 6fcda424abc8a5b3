#pragma once

#include "arguments.hpp"

namespace tenon::cli {

// In the order of the help.
std::span<const Command> commands();

void bench(const Arguments& arguments);
void check_config(const Arguments& arguments);
void check_plugin(const Arguments& arguments);
void compare(const Arguments& arguments);
void completion(const Arguments& arguments);
void decode(const Arguments& arguments);
void devices(const Arguments& arguments);
void explain(const Arguments& arguments);
void flags(const Arguments& arguments);
void inspect(const Arguments& arguments);
void man(const Arguments& arguments);
void ops(const Arguments& arguments);
void report(const Arguments& arguments);
void run(const Arguments& arguments);

}  // namespace tenon::cli
