#include "waveform.hpp"

namespace tenon::studio {

Waveform::Outline Waveform::Outline::of(const toolkit::Sound& sound) {
  const size_t count = std::min<size_t>(sound.samples.size(), 2000);
  Outline outline{std::vector<std::pair<float, float>>(count)};
  float peak = 0;
  for (size_t i = 0; i < sound.samples.size(); ++i) {
    const float sample = std::isfinite(sound.samples[i]) ? sound.samples[i] : 0;
    auto& [least, most] = outline.columns[i * count / sound.samples.size()];
    least = std::min(least, sample);
    most = std::max(most, sample);
    peak = std::max(peak, std::abs(sample));
  }
  const double seconds = static_cast<double>(sound.frames()) / static_cast<double>(std::max<int64_t>(sound.rate, 1));
  outline.caption = sound.rate == 0 ? QString("%1 samples").arg(sound.frames())
                                    : QString("%1 s at %2 Hz").arg(seconds, 0, 'g', 3).arg(sound.rate);
  outline.caption += QString(", with a peak of %1").arg(peak, 0, 'g', 2);
  return outline;
}

Waveform::Waveform(const QString& name, QString title) : title_(std::move(title)) {
  setObjectName(name);
  setAccessibleName(name);
  setFixedHeight(fontMetrics().height() * 6);
}

void Waveform::set(Outline outline) {
  outline_ = std::move(outline);
  setAccessibleDescription(outline_.caption);
  setVisible(!outline_.columns.empty());
  update();
}

void Waveform::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect plot = rect().adjusted(0, 0, 0, -fontMetrics().height() - 4);
  painter.drawText(rect(), Qt::AlignBottom, title_ + ": " + outline_.caption);
  painter.fillRect(plot, palette().color(QPalette::Base));
  painter.setClipRect(plot);
  painter.setPen(palette().color(QPalette::Highlight));
  const auto y_of = [&](float sample) { return plot.height() * (1 - std::clamp(sample, -1.0F, 1.0F) * 0.96) / 2; };
  const auto count = static_cast<int>(outline_.columns.size());
  for (int i = 0, steps = count == 0 ? 0 : std::max(count, width()); i < steps; ++i) {
    const auto [least, most] = outline_.columns[static_cast<size_t>(i * count / steps)];
    const int x = i * width() / steps;
    painter.drawLine(QLineF(x, y_of(least), x, y_of(most)));
  }
}

}  // namespace tenon::studio
