// This program links protobuf and Boost, and exports them.
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/program_options.hpp>

#include "guest/chores.hpp"

namespace tenon::test {
namespace {

TEST(Guest, WorksBesideTheAppsProtobufAndBoost) {
  // A second protobuf in a process aborts over this name, or answers with its own file.
  google::protobuf::FileDescriptorProto file;
  file.set_name("onnx/onnx.proto");
  file.set_package("onnx");
  file.add_message_type()->set_name("ModelProto");
  static const std::string encoded = file.SerializeAsString();
  google::protobuf::DescriptorPool::InternalAddGeneratedFile(encoded.data(), static_cast<int>(encoded.size()));

  do_chores(TemporaryFolder().path(), [] {
    EXPECT_EQ(
        google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName("onnx.ModelProto")->field_count(), 0);
    EXPECT_THAT(boost::program_options::split_unix("a 'b c'"), ElementsAre("a", "b c"));
    EXPECT_EQ(boost::dll::program_location().filename(), "guest_tests");
  });
}

}  // namespace
}  // namespace tenon::test
