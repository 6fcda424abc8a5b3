#include <iostream>
#include <tenon/tenon.hpp>

int main() {
  const tenon::Session session(tenon::Host(), tenon::Model("model.onnx"));
  const tenon::RunOptions options{.state = session.state()};
  std::vector<int64_t> tokens{1, 2, 3};  // from the app's tokenizer
  for (int count = 0; count < 16; ++count) {
    const tenon::Tensor ids({1, std::ssize(tokens)}, tokens);
    const tenon::Tensor logits = session.run({{"input_ids", ids}}, options).named("logits");
    const std::span<float> last = logits.elements<float>().last(static_cast<size_t>(logits.dims().back()));
    tokens = {std::ranges::max_element(last) - last.begin()};
    std::cout << tokens[0] << '\n';
  }
}
