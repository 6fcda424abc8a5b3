#include "bars.hpp"

namespace tenon::studio {

Bars::Bars(const QString& name, QString hint) : hint_(std::move(hint)) {
  setObjectName(name);
  setAccessibleName(name);
  set({});
}

void Bars::set(QList<Bar> bars, double full) {
  bars_ = std::move(bars);
  full_ = full;
  QStringList lines;
  for (const Bar& bar : bars_) {
    full_ = std::max(full_, bar.length);
    lines.append(bar.label + ": " + bar.text);
  }
  setAccessibleDescription(lines.join('\n'));
  setToolTip(plain_tip(lines.join('\n')));
  setMinimumHeight(row_height() * std::max(static_cast<int>(bars_.size()), 1));
  update();
}

void Bars::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kGap = 10;
  QPainter painter(this);
  if (bars_.isEmpty()) {
    painter.setPen(palette().color(QPalette::PlaceholderText));
    return painter.drawText(rect(), Qt::TextWordWrap, hint_);
  }
  int labels = 0;
  int texts = 0;
  for (const Bar& bar : bars_) {
    labels = std::max(labels, std::min(fontMetrics().horizontalAdvance(bar.label) + 2, width() * 2 / 5));
    texts = std::max(texts, std::min(fontMetrics().horizontalAdvance(bar.text) + 2, width() / 3));
  }
  const int room = width() - labels - texts - 2 * kGap;
  for (int top = 0; const Bar& bar : bars_) {
    const int length = bar.length > 0 ? std::max(static_cast<int>(room * bar.length / full_), 1) : 0;
    const QRect rest(labels + 2 * kGap + length, top, width() - labels - 2 * kGap - length, row_height());
    painter.drawText(QRect(0, top, labels, row_height()), Qt::AlignRight | Qt::AlignVCenter,
                     fontMetrics().elidedText(bar.label, Qt::ElideRight, labels));
    painter.fillRect(labels + kGap, top + 3, length, row_height() - 6,
                     bar.backend.isEmpty() ? palette().color(QPalette::Highlight) : color_of(bar.backend));
    painter.drawText(rest, Qt::AlignVCenter, fontMetrics().elidedText(bar.text, Qt::ElideRight, rest.width()));
    top += row_height();
  }
}

}  // namespace tenon::studio
