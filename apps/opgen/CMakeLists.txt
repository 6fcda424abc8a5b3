add_executable(tenon-opgen host_table_writer.cpp main.cpp op_reader.cpp)
target_link_libraries(tenon-opgen PRIVATE tenon_base Boost::program_options fmt::fmt-header-only)
