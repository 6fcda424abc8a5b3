#include <iostream>
#include <tenon/tenon.hpp>

int main() {
  const tenon::Session session(tenon::Host(), tenon::Model("digits.onnx"));
  const tenon::Tensor result = session.run({{"images", tenon::Tensor::load("images.npy")}})[0];
  const std::span<float> chances = result.elements<float>().last(10);
  std::cout << "The last image is a " << std::ranges::max_element(chances) - chances.begin() << '\n';
}
