// Tenon Studio.
#include <iostream>

#include "window.hpp"

namespace {

constexpr const char* kHelp = R"(Usage: tenon-studio [MODEL [INPUT]...]

Shows this machine's devices and why they rank as they do, and runs an ONNX model on them.
With no MODEL it opens a small one that reads digits.

Each INPUT goes to the model's next input. It is a picture, a WAV, .npy, .npz or .pb file, or
values such as 0.667,1,0.8.

Options:
  -h, --help   show this help
  --version    print the version

Example:
  tenon-studio resnet18.onnx photo.jpg
)";

}  // namespace

int main(int argc, char** argv) {
  // Qt would abort where there is no display.
  for (const std::string_view word : std::span(argv, static_cast<size_t>(argc))) {
    if (word != "--help" && word != "-h" && word != "--version") continue;
    std::cout << (word == "--version" ? std::string("tenon-studio ") + tenon_version() + '\n' : kHelp);
    return 0;
  }
  const QApplication application(argc, argv);
  QApplication::setApplicationName("Tenon Studio");
  QApplication::setApplicationVersion(tenon_version());
  tenon::studio::Window window;
  window.show();
  const QStringList files = QApplication::arguments().mid(1);
  window.open(files.isEmpty() ? tenon::studio::demo_files(QApplication::applicationDirPath()) : files);
  return QApplication::exec();
}
