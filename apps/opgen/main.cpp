// tenon-opgen turns the op definitions into source code, at build time.
#include <boost/program_options.hpp>
#include <iostream>

#include "host_table_writer.hpp"
#include "op_model.hpp"
#include "platform/files.hpp"

int main(int argc, char** argv) try {
  namespace po = boost::program_options;
  po::options_description options("Usage: tenon-opgen --ops DIR --host-table FILE\n\nOptions");
  options.add_options()("help,h", "show this help");
  options.add_options()("ops", po::value<std::string>()->required()->value_name("DIR"), "the folder of definitions");
  options.add_options()("host-table", po::value<std::string>()->required()->value_name("FILE"),
                        "write the host's table of ops, as C++");
  po::variables_map given;
  po::store(po::parse_command_line(argc, argv, options), given);
  if (given.count("help") != 0) {
    std::cout << options;
    return 0;
  }
  po::notify(given);

  const auto path = [&](const char* name) { return tenon::core::path_from_utf8(given[name].as<std::string>()); };
  const auto ops = tenon::opgen::read_ops(path("ops"));
  tenon::core::write_file_atomically(path("host-table"), {tenon::opgen::write_host_table(ops)});
  return 0;
} catch (const boost::program_options::error& error) {
  std::cerr << "tenon-opgen: " << error.what() << '\n';
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
