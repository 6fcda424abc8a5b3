// A recording, drawn over time.
#pragma once

#include "toolkit/sounds.hpp"
#include "widgets.hpp"

namespace tenon::studio {

class Waveform : public QWidget {
 public:
  struct Outline {
    static Outline of(const toolkit::Sound& sound);

    std::vector<std::pair<float, float>> columns;  // the least and the most of each stretch of time
    QString caption;
  };

  Waveform(const QString& name, QString title);

  // It hides while it has no columns.
  void set(Outline outline);
  const Outline& outline() const { return outline_; }

 private:
  void paintEvent(QPaintEvent* event) override;

  QString title_;
  Outline outline_;
};

}  // namespace tenon::studio
