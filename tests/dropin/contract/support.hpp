// One program tests ONNX Runtime's C API on whichever library it is loaded with. test_contract.py makes its models, and
// runs it on the drop-in and on ONNX Runtime itself, which confirms what it expects. Suites whose names start with
// "Tenon" are for the drop-in alone.
#pragma once

#include <gmock/gmock.h>
#include <onnxruntime_cxx_api.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <span>
#include <thread>

namespace tenon::test {

using testing::ElementsAre;
using testing::HasSubstr;
using Shape = std::vector<int64_t>;

inline const OrtApi& api() { return Ort::GetApi(); }

// It takes the status over.
inline OrtErrorCode code_of(OrtStatus* status) {
  return status != nullptr ? Ort::Status(status).GetErrorCode() : ORT_OK;
}

template <class Body>
Ort::Exception error_of(const Body& body) {
  try {
    body();
  } catch (const Ort::Exception& error) {
    return error;
  }
  return {"no error", ORT_OK};
}

#define EXPECT_CODE(statement, code) EXPECT_EQ(error_of([&] { statement; }).GetOrtErrorCode(), code)

inline std::string bytes_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

inline Ort::MemoryInfo cpu() { return Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault); }

template <class T>
Ort::Value borrowed(std::vector<T>& elements, const Shape& shape) {
  return Ort::Value::CreateTensor(cpu(), elements.data(), elements.size(), shape.data(), shape.size());
}

inline Ort::Value allocated(ONNXTensorElementDataType type, const Shape& shape) {
  return Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size(), type);
}

template <class T = float>
Ort::Value tensor(const std::vector<T>& elements, const Shape& shape) {
  Ort::Value value = allocated(Ort::TypeToTensorType<T>::type, shape);
  std::ranges::copy(elements, value.GetTensorMutableData<T>());
  return value;
}

template <class T = float>
std::vector<T> elements_of(const Ort::Value& value) {
  return {value.GetTensorData<T>(), value.GetTensorData<T>() + value.GetTensorTypeAndShapeInfo().GetElementCount()};
}

inline Shape shape_of(const Ort::Value& value) { return value.GetTensorTypeAndShapeInfo().GetShape(); }

// For a model with the input "x".
inline Ort::Value run(Ort::Session& session, const Ort::Value& x, const char* output = "y",
                      const Ort::RunOptions& options = Ort::RunOptions(nullptr)) {
  const char* input = "x";
  return std::move(session.Run(options, &input, &x, 1, &output, 1)[0]);
}

// It counts what it has given out and not got back.
struct CountingAllocator : OrtAllocator {
  CountingAllocator() : OrtAllocator{ORT_API_VERSION} {
    Alloc = Reserve = [](OrtAllocator* self, size_t bytes) {
      ++static_cast<CountingAllocator*>(self)->live;
      return std::malloc(bytes);
    };
    Free = [](OrtAllocator* self, void* memory) {
      --static_cast<CountingAllocator*>(self)->live;
      std::free(memory);
    };
    Info = [](const OrtAllocator* self) -> const OrtMemoryInfo* {
      return static_cast<const CountingAllocator*>(self)->place;
    };
  }

  Ort::MemoryInfo place = cpu();
  int live = 0;
};

// The models are in the working directory.
class WithEnvironment : public testing::Test {
 protected:
  Ort::Session open(const std::filesystem::path& model) { return {environment_, model.c_str(), options_}; }

  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL};
  Ort::SessionOptions options_;
  Ort::AllocatorWithDefaultOptions allocator_;
};

}  // namespace tenon::test
