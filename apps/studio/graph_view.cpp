#include "graph_view.hpp"

namespace tenon::studio {
namespace {

constexpr int kMostNodes = 3000;  // more would keep the window waiting
constexpr QSizeF kBox(160, 28);
constexpr QSizeF kCell(180, 46);

// Each node goes one row below the last that it reads from. A node with no source sits just above its reader.
QList<QPointF> lay_out(qsizetype count, const QList<std::pair<int, int>>& edges) {
  QList<int> rows(count);
  for (const auto& [from, to] : edges) rows[to] = std::max(rows[to], rows[from] + 1);
  QList<int> lowest(count, INT_MAX);
  for (const auto& [from, to] : edges) lowest[from] = std::min(lowest[from], rows[to] - 1);
  QHash<int, int> widths;
  QList<QPointF> places;
  for (qsizetype i = 0; i < count; ++i) {
    const int row = rows[i] == 0 && lowest[i] != INT_MAX ? lowest[i] : rows[i];
    places.append({widths[row]++ * kCell.width(), row * kCell.height()});
  }
  return places;
}

// One that skips rows bends out, so that it isn't hidden behind them.
QPainterPath edge_between(QPointF from, QPointF to) {
  const bool skips = to.y() - from.y() > kCell.height() * 1.5 && from.x() == to.x();
  const QPointF start = from + (skips ? QPointF(0, kBox.height() / 2) : QPointF(kBox.width() / 2, kBox.height()));
  const QPointF end = to + (skips ? QPointF(0, kBox.height() / 2) : QPointF(kBox.width() / 2, 0));
  const QPointF bend = skips ? QPointF(-50, 0) : QPointF(0, 12);
  QPainterPath path(start);
  path.cubicTo(start + bend, skips ? end + bend : end - bend, end);
  return path;
}

}  // namespace

GraphView::GraphView() {
  view_->setObjectName("graph");
  view_->setRenderHint(QPainter::Antialiasing);
  view_->setDragMode(QGraphicsView::ScrollHandDrag);
  view_->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
  legend_->setObjectName("legend");
  legend_->setFlow(QListView::LeftToRight);
  legend_->setSelectionMode(QAbstractItemView::NoSelection);
  legend_->setFocusPolicy(Qt::NoFocus);
  legend_->setFrameShape(QFrame::NoFrame);
  legend_->setWrapping(true);
  legend_->viewport()->setAutoFillBackground(false);
  legend_->setFixedHeight(2 * fontMetrics().height() + 8);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(view_, 1);
  column->addWidget(legend_);
}

void GraphView::show_routing(const QJsonObject& routing) {
  const QJsonArray nodes = routing["nodes"].toArray();
  const qsizetype count = std::min<qsizetype>(nodes.size(), kMostNodes);
  QList<std::pair<int, int>> edges;
  for (const auto& entry : routing["edges"].toArray()) {
    const std::pair edge(entry.toObject()["from"].toInt(), entry.toObject()["to"].toInt());
    if (std::max(edge.first, edge.second) < count) edges.append(edge);
  }
  std::ranges::sort(edges);
  const QList<QPointF> places = lay_out(count, edges);
  scene_->clear();
  for (const auto& [from, to] : edges) scene_->addPath(edge_between(places[from], places[to]), QPen(Qt::gray, 1.5));
  for (qsizetype i = 0; i < count; ++i) {
    const QJsonObject node = nodes[i].toObject();
    const QString backend = node["backend"].toString();
    QPainterPath outline;
    outline.addRoundedRect(QRectF({}, kBox), 5, 5);
    QGraphicsItem* box = scene_->addPath(outline, QPen(color_of(backend).darker(140)), color_of(backend));
    box->setPos(places[i]);
    box->setToolTip(plain_tip(QString("%1\non %2\n%3")
                                  .arg(node["name"].toString(),
                                       backend.isEmpty() ? "the host" : backend + ':' + node["device_id"].toString(),
                                       node["reason"].toString())
                                  .trimmed()));
    auto* text = new QGraphicsSimpleTextItem(
        fontMetrics().elidedText(node["op"].toString(), Qt::ElideLeft, static_cast<int>(kBox.width()) - 10), box);
    text->setPos(QRectF({}, kBox).center() - text->boundingRect().center());
  }
  scene_->setSceneRect(scene_->itemsBoundingRect().adjusted(-10, -10, 10, 10));
  view_->centerOn(0, 0);
  show_legend(nodes);
}

void GraphView::show_legend(const QJsonArray& nodes) {
  std::map<QString, int> counts;
  for (const auto& node : nodes) ++counts[node.toObject()["backend"].toString()];
  legend_->clear();
  for (const auto& [backend, count] : counts) {
    auto* item =
        new QListWidgetItem(QString("%1 on %2  ").arg(count).arg(backend.isEmpty() ? "the host" : backend), legend_);
    item->setData(Qt::DecorationRole, color_of(backend));
  }
  if (nodes.size() > kMostNodes) legend_->addItem(QString("The first %1 are drawn.").arg(kMostNodes));
}

}  // namespace tenon::studio
