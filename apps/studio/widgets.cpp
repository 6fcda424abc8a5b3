#include "widgets.hpp"

namespace tenon::studio {

QLabel* plain_label(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setWordWrap(true);
  label->setText(text);
  return label;
}

QString plain_tip(const QString& text) {
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QTableWidgetItem* plain_item(const QString& text) {
  auto* item = new QTableWidgetItem(text);
  item->setToolTip(plain_tip(text));
  return item;
}

QTableWidget* make_table(const QString& name, const QStringList& headings) {
  auto* table = new QTableWidget(0, static_cast<int>(headings.size()));
  table->setObjectName(name);
  table->setAccessibleName(name);
  table->setHorizontalHeaderLabels(headings);
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table->horizontalHeader()->setMaximumSectionSize(340);
  table->horizontalHeader()->setStretchLastSection(true);
  table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  table->horizontalHeader()->setHighlightSections(false);
  table->verticalHeader()->hide();
  table->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setAlternatingRowColors(true);
  table->setShowGrid(false);
  table->setWordWrap(false);
  return table;
}

QPushButton* make_button(const QString& text, const std::function<void()>& on_click) {
  auto* button = new QPushButton(text);
  button->setObjectName(QString(text).remove('&'));
  QObject::connect(button, &QPushButton::clicked, button, on_click);
  return button;
}

QWidget* titled(const QString& title, QWidget* body) {
  auto* whole = new QWidget;
  auto* column = new QVBoxLayout(whole);
  column->setContentsMargins(0, 0, 0, 0);
  QLabel* heading = plain_label(title);
  QFont bold = heading->font();
  bold.setBold(true);
  heading->setFont(bold);
  column->addWidget(heading);
  column->addWidget(body, 1);
  return whole;
}

void ask(QWidget* parent, const QString& question, const QString& detail, const QString& yes,
         const std::function<void()>& on_yes) {
  auto* box = new QMessageBox(QMessageBox::Question, "Tenon Studio", "", QMessageBox::Cancel, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(question + "\n\n" + detail);
  QPushButton* agree = box->addButton(yes, QMessageBox::AcceptRole);
  agree->setObjectName(yes);
  box->setDefaultButton(QMessageBox::Cancel);
  QObject::connect(agree, &QPushButton::clicked, parent, on_yes);
  box->open();
}

QColor color_of(const QString& backend) {
  static const QList<QColor> colors{0x8ecae6, 0xffb877, 0x9bd49b, 0xd3b2ec, 0xf4a6b7, 0xe8dc7c, 0x86d6cf};
  static QStringList seen;
  if (backend.isEmpty()) return 0xdddddd;
  if (!seen.contains(backend)) seen.append(backend);
  return colors[seen.indexOf(backend) % colors.size()];
}

QString time_text(double seconds) {
  const auto in = [](double number, const char* unit) {
    return QLocale().toString(number, 'f', number < 10 ? 2 : number < 100 ? 1 : 0) + ' ' + unit;
  };
  return seconds >= 1 ? in(seconds, "s") : seconds >= 1e-3 ? in(seconds * 1e3, "ms") : in(seconds * 1e6, "µs");
}

Notices::Notices() {
  setObjectName("notices");
  (new QVBoxLayout(this))->setContentsMargins(0, 0, 0, 0);
}

void Notices::add(const QString& text, bool is_warning) {
  constexpr int kMostShown = 3;
  constexpr int kLongest = 600;
  const QString shown = text.size() > kLongest ? text.left(kLongest) + "…" : text;
  for (const QLabel* earlier : findChildren<QLabel*>()) {
    if (earlier->text() == shown) return;
  }
  if (layout()->count() == kMostShown) delete layout()->itemAt(0)->widget();
  auto* notice = new QFrame;
  notice->setStyleSheet(
      QString("QFrame { background: %1; color: #222; border-radius: 4px }").arg(is_warning ? "#ffe9a8" : "#d9efd9"));
  auto* row = new QHBoxLayout(notice);
  row->setContentsMargins(10, 4, 4, 4);
  row->addWidget(plain_label(shown), 1);
  row->addWidget(make_button("Close", [notice] { notice->deleteLater(); }), 0, Qt::AlignTop);
  layout()->addWidget(notice);
}

}  // namespace tenon::studio
