// A model's nodes from top to bottom, each in the colour of its backend.
#pragma once

#include "widgets.hpp"

namespace tenon::studio {

class GraphView : public QWidget {
 public:
  GraphView();

  // As NodeList::explain gives it.
  void show_routing(const QJsonObject& routing);

 private:
  void show_legend(const QJsonArray& nodes);

  QGraphicsScene* scene_ = new QGraphicsScene(this);
  QGraphicsView* view_ = new QGraphicsView(scene_);
  QListWidget* legend_ = new QListWidget;
};

}  // namespace tenon::studio
