// Tenon Studio. Usage: tenon-studio [MODEL [INPUT]...]
#include "window.hpp"

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  QApplication::setApplicationName("Tenon Studio");
  QApplication::setApplicationVersion(tenon_version());
  tenon::studio::Window window;
  window.show();
  const QStringList files = QApplication::arguments().mid(1);
  window.open(files.isEmpty() ? tenon::studio::demo_files(QApplication::applicationDirPath()) : files);
  return QApplication::exec();
}
