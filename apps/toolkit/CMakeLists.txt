# What the command line and Studio share: users' files to tensors and back, and the comparison of devices.
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(minizip QUIET CONFIG)
if(NOT TARGET MINIZIP::minizip)
  tenon_import_library(MINIZIP::minizip minizip minizip/unzip.h)
endif()

add_library(tenon_toolkit STATIC
  comparison.cpp
  differences.cpp
  formats/exif.cpp
  formats/file_kinds.cpp
  formats/jpeg.cpp
  formats/npz.cpp
  formats/png.cpp
  formats/utf.cpp
  formats/wav.cpp
  inputs.cpp
  pictures.cpp
  privacy.cpp
  resampling.cpp
  results.cpp
  sizes.cpp
  sounds.cpp
  text.cpp
  typed_values.cpp)
target_include_directories(tenon_toolkit PUBLIC ..)
target_link_libraries(tenon_toolkit PUBLIC tenon PRIVATE MINIZIP::minizip Boost::headers JPEG::JPEG PNG::PNG ZLIB::ZLIB)
tenon_compile_in_batches(tenon_toolkit)
target_precompile_headers(tenon_toolkit PRIVATE <fstream> <numeric> <set> <tenon/tenon.hpp> <tenon/sdk/dtype.hpp>)
tenon_optimise_lightly(tenon_toolkit 1)
