// Memory, tensors, strings, containers and their types.
#include "support.hpp"

namespace tenon::test {
namespace {

constexpr auto kFloat = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
constexpr auto kString = ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING;

TEST(Memory, IsDescribedAndCompared) {
  const Ort::MemoryInfo arena("Cpu", OrtArenaAllocator, 0, OrtMemTypeCPUOutput);
  EXPECT_EQ(arena.GetAllocatorName(), "Cpu");
  EXPECT_EQ(arena.GetAllocatorType(), OrtArenaAllocator);
  EXPECT_EQ(arena.GetMemoryType(), OrtMemTypeCPUOutput);
  EXPECT_EQ(arena.GetDeviceType(), OrtMemoryInfoDeviceType_CPU);
  EXPECT_FALSE(arena == cpu());
  EXPECT_TRUE(Ort::AllocatorWithDefaultOptions().GetInfo() == cpu());
  const Ort::MemoryInfo card("Cuda", OrtDeviceAllocator, 2, OrtMemTypeDefault);
  EXPECT_EQ(std::tuple(card.GetDeviceType(), card.GetDeviceId(), card.GetVendorId()),
            std::tuple(OrtMemoryInfoDeviceType_GPU, 2, 0x10deU));
  EXPECT_CODE(Ort::MemoryInfo("Abacus", OrtDeviceAllocator, 0, OrtMemTypeDefault), ORT_INVALID_ARGUMENT);
}

TEST(Memory, TheDefaultAllocatorAlignsAndHasNoStatistics) {
  Ort::AllocatorWithDefaultOptions allocator;
  const Ort::MemoryAllocation memory = allocator.GetAllocation(100);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(const_cast<Ort::MemoryAllocation&>(memory).get()) % 64, 0);
  EXPECT_TRUE(allocator.GetStats().GetKeyValuePairs().empty());
  EXPECT_CODE(Ort::ArenaCfg({{"max_mem", 1}}), ORT_OK);
  EXPECT_CODE(Ort::ArenaCfg({{"most_memory", 1}}), ORT_INVALID_ARGUMENT);
}

TEST(Tensors, MemoryGoesBackToItsAllocator) {
  CountingAllocator allocator;
  const Shape shape{2, 3};
  {
    const Ort::Value made = Ort::Value::CreateTensor<float>(&allocator, shape.data(), 2);
    const Ort::Value adopted =
        Ort::Value::CreateTensor(&allocator, allocator.Alloc(&allocator, 24), 24, shape.data(), 2, kFloat);
    EXPECT_EQ(allocator.live, 2);
    EXPECT_TRUE(made.GetTensorMemoryInfo() == allocator.place);
  }
  EXPECT_EQ(allocator.live, 0);
}

TEST(Tensors, TheAppsMemoryIsUsedWhereItLies) {
  std::vector<float> elements{1, 2, 3, 4, 5, 6};
  Ort::Value value = borrowed(elements, {2, 3});
  EXPECT_EQ(value.GetTensorRawData(), elements.data());
  EXPECT_EQ(&value.At<float>({1, 2}), &elements[5]);
  EXPECT_EQ(value.GetTensorSizeInBytes(), 24);
  EXPECT_TRUE(value.IsTensor() && value.HasValue() && !value.IsSparseTensor());
  EXPECT_CODE(value.At<float>({2, 0}), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(value.At<float>({0}), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(borrowed(elements, {7}), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(borrowed(elements, {-1, 3}), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(borrowed(elements, {5}), ORT_OK);
  EXPECT_NE(error_of([&] { allocated(kFloat, {INT64_MAX, INT64_MAX}); }).GetOrtErrorCode(), ORT_OK);
  EXPECT_CODE(allocated(ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED, {1}), ORT_NOT_IMPLEMENTED);
}

TEST(Tensors, MayBeScalarsEmptyOrPacked) {
  EXPECT_EQ(allocated(kFloat, {}).GetTensorTypeAndShapeInfo().GetElementCount(), 1);
  EXPECT_EQ(allocated(kFloat, {2, 0}).GetTensorSizeInBytes(), 0);
  EXPECT_EQ(allocated(ONNX_TENSOR_ELEMENT_DATA_TYPE_INT4, {5}).GetTensorSizeInBytes(), 3);
}

TEST(Strings, AreFilledAndRead) {
  Ort::Value value = allocated(kString, {2, 2});
  EXPECT_EQ(value.GetStringTensorDataLength(), 0);
  const std::array<const char*, 4> words{"one", "", "three", "four"};
  value.FillStringTensor(words.data(), 4);
  value.FillStringTensorElement("4", 3);
  std::memcpy(value.GetResizedStringTensorElementBuffer(0, 3), "a\0b", 3);
  std::string text(value.GetStringTensorDataLength(), ' ');
  std::array<size_t, 4> offsets{};
  value.GetStringTensorContent(text.data(), text.size(), offsets.data(), 4);
  EXPECT_EQ(text, std::string("a\0bthree4", 9));
  EXPECT_THAT(offsets, ElementsAre(0, 3, 3, 8));
  EXPECT_EQ(value.GetStringTensorElement(2), "three");

  EXPECT_CODE(value.FillStringTensor(words.data(), 3), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(value.FillStringTensorElement("", 4), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(value.GetStringTensorElementLength(4), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(value.GetStringTensorElement(4, 2, text.data()), ORT_FAIL);
  EXPECT_CODE(value.GetStringTensorContent(text.data(), 8, offsets.data(), 4), ORT_FAIL);
  EXPECT_CODE(value.GetStringTensorContent(text.data(), 9, offsets.data(), 3), ORT_FAIL);
  EXPECT_CODE(value.GetTensorSizeInBytes(), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(value.At<char>({0, 0}), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(allocated(kFloat, {1}).GetStringTensorDataLength(), ORT_FAIL);
}

TEST(Containers, ASequenceGivesCopiesOfItsTensors) {
  std::vector<Ort::Value> items;
  items.push_back(tensor({1, 2}, {2}));
  items.push_back(tensor({3}, {1, 1}));
  const Ort::Value sequence = Ort::Value::CreateSequence(items);
  const Ort::AllocatorWithDefaultOptions allocator;
  EXPECT_EQ(sequence.GetCount(), 2);
  EXPECT_FALSE(sequence.IsTensor());
  const Ort::Value second = sequence.GetValue(1, allocator);
  EXPECT_THAT(shape_of(second), ElementsAre(1, 1));
  EXPECT_THAT(elements_of(second), ElementsAre(3));
  EXPECT_NE(second.GetTensorRawData(), items[1].GetTensorRawData());
  const Ort::TypeInfo type = sequence.GetTypeInfo();
  EXPECT_EQ(type.GetONNXType(), ONNX_TYPE_SEQUENCE);
  EXPECT_EQ(type.GetSequenceTypeInfo().GetSequenceElementType().GetTensorTypeAndShapeInfo().GetElementType(), kFloat);

  EXPECT_CODE(sequence.GetValue(2, allocator), ORT_FAIL);
  EXPECT_CODE(items[0].GetCount(), ORT_FAIL);
  items.push_back(tensor<int64_t>({1}, {1}));
  EXPECT_CODE(Ort::Value::CreateSequence(items), ORT_FAIL);
}

TEST(Containers, AMapIsInTheOrderOfItsKeys) {
  const Ort::Value map = Ort::Value::CreateMap(tensor<int64_t>({7, 2, 7, 5}, {4}), tensor({1, 2, 3, 4}, {4}));
  const Ort::AllocatorWithDefaultOptions allocator;
  EXPECT_THAT(elements_of<int64_t>(map.GetValue(0, allocator)), ElementsAre(2, 5, 7));
  EXPECT_THAT(elements_of(map.GetValue(1, allocator)), ElementsAre(2, 4, 1));
  const Ort::TypeInfo type = map.GetTypeInfo();
  EXPECT_EQ(type.GetMapTypeInfo().GetMapKeyType(), ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64);
  EXPECT_EQ(type.GetMapTypeInfo().GetMapValueType().GetTensorTypeAndShapeInfo().GetElementType(), kFloat);
  EXPECT_CODE(Ort::Value::CreateMap(tensor<int64_t>({1}, {1}), tensor({1, 2}, {2})), ORT_FAIL);
}

TEST(Shapes, AreMadeAndRead) {
  const std::vector<std::string> names{"", "length", ""};
  const Ort::TensorTypeAndShapeInfo info(kString, {2, -1, 4}, &names);
  EXPECT_EQ(info.GetElementType(), kString);
  EXPECT_THAT(info.GetShape(), ElementsAre(2, -1, 4));
  EXPECT_STREQ(info.GetSymbolicDimensions()[1], "length");
  Shape room{9, 9};
  EXPECT_EQ(code_of(api().GetDimensions(info, room.data(), 1)), ORT_OK);
  EXPECT_THAT(room, ElementsAre(2, 9));
  EXPECT_CODE(Ort::TensorTypeAndShapeInfo(kFloat, {-2}), ORT_INVALID_ARGUMENT);
}

TEST(Shapes, NestInTypes) {
  const Ort::TypeInfo tensor = Ort::TypeInfo::CreateTensorInfo(Ort::TensorTypeAndShapeInfo(kFloat, {2, 3}).GetConst());
  const Ort::TypeInfo list = Ort::TypeInfo::CreateSequenceTypeInfo(tensor.GetConst());
  const Ort::TypeInfo optional = Ort::TypeInfo::CreateOptionalTypeInfo(list.GetConst());
  const Ort::TypeInfo content = optional.GetOptionalTypeInfo().GetOptionalElementType();
  const Ort::TypeInfo item = content.GetSequenceTypeInfo().GetSequenceElementType();
  EXPECT_THAT(item.GetTensorTypeAndShapeInfo().GetShape(), ElementsAre(2, 3));
  EXPECT_EQ(Ort::TypeInfo::CreateMapTypeInfo(kString, tensor.GetConst()).GetMapTypeInfo().GetMapKeyType(), kString);
}

// The header says so, though ONNX Runtime 1.24 gives an error.
TEST(TenonShapes, AFreeSizeGivesACountOfMinusOne) {
  EXPECT_EQ(Ort::TensorTypeAndShapeInfo(kFloat, {2, -1}).GetElementCount(), SIZE_MAX);
}

}  // namespace
}  // namespace tenon::test
