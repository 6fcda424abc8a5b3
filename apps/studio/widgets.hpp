// Qt, and ways to show text that came from a driver, a model or a file. Qt would take some of it for HTML.
#pragma once

#include <QtWidgets>
#include <functional>

namespace tenon::studio {

QLabel* plain_label(const QString& text = "");
QString plain_tip(const QString& text);
QTableWidgetItem* plain_item(const QString& text);

// Read-only, and selected by the row. The last column takes the spare width.
QTableWidget* make_table(const QString& name, const QStringList& headings);

QPushButton* make_button(const QString& text, const std::function<void()>& on_click);

// With a title above it.
QWidget* titled(const QString& title, QWidget* body);

// Calls `on_yes` later, if the user agrees.
void ask(QWidget* parent, const QString& question, const QString& detail, const QString& yes,
         const std::function<void()>& on_yes);

// The same for each backend wherever it is shown. Dark text can be read on it.
QColor color_of(const QString& backend);

// "1.23 ms"
QString time_text(double seconds);

// Lines at the top of the window, which stay until they are closed.
class Notices : public QWidget {
 public:
  Notices();
  void add(const QString& text, bool is_warning = true);
};

}  // namespace tenon::studio
