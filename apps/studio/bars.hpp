// A chart of labelled bars.
#pragma once

#include "widgets.hpp"

namespace tenon::studio {

struct Bar {
  QString label;
  double length = 0;
  QString text;
  QString backend{};  // gives the colour
};

class Bars : public QWidget {
 public:
  // `hint` shows while there are none.
  Bars(const QString& name, QString hint);

  // `full` is the length that fills the width, if no bar is longer.
  void set(QList<Bar> bars, double full = 0);
  const QList<Bar>& bars() const { return bars_; }

 private:
  void paintEvent(QPaintEvent* event) override;
  int row_height() const { return fontMetrics().height() + 10; }

  QString hint_;
  QList<Bar> bars_;
  double full_ = 0;
};

}  // namespace tenon::studio
