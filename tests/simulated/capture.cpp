// A graph is the calls that were captured. A launch makes them again, on queues of its own.
#include "tests/simulated/queues.hpp"

namespace testing {

void SimulatedQueues::begin_capture(QueueId queue) {
  const std::lock_guard lock(mutex_);
  Queue& origin = queue_of(queue);
  require(queue != nullptr && !origin.captured.graph, "that queue cannot be captured");
  origin.captured = {std::make_shared<Graph>(Graph{++captures_, &origin})};
}

std::uint64_t SimulatedQueues::capture_id(QueueId queue) {
  const std::lock_guard lock(mutex_);
  const auto& graph = queue_of(queue).captured.graph;
  return graph ? graph->id : 0;
}

void SimulatedQueues::capture(Queue& queue, Node node) {
  if (node.kind == Node::Kind::work || node.outlives_capture) ++queue.captured.progress[&queue];
  queue.captured.graph->nodes.push_back(std::move(node));
}

std::function<void(SimulatedQueues::QueueId)> SimulatedQueues::end_capture(QueueId queue) {
  const std::lock_guard lock(mutex_);
  Captured end = queue_of(queue).captured;
  bool is_joined = true;
  for (Queue& lane : queues_) {
    if (lane.captured.graph != end.graph) continue;
    is_joined = is_joined && lane.captured.progress[&lane] == end.progress[&lane];
    lane.captured = {};
  }
  end.graph->has_ended = true;
  require(is_joined, "a queue that joined the capture has work that its end does not wait for");
  return [this, graph = end.graph](QueueId on) {
    const std::lock_guard launching(mutex_);
    launch(*graph, queue_of(on));
  };
}

void SimulatedQueues::launch(const Graph& graph, Queue& queue) {
  std::map<const Queue*, Queue*> lanes{{graph.origin, &queue}};
  std::map<const Event*, Ticket> inner_events;
  for (const Node& node : graph.nodes) {
    Queue*& lane = lanes[node.lane];
    if (lane == nullptr) lane = &queues_.emplace_back();
    Ticket& ticket = node.outlives_capture ? node.event->ticket : inner_events[node.event];
    switch (node.kind) {
      case Node::Kind::work: append(*lane, node.work); break;
      case Node::Kind::record: ticket = append(*lane); break;
      case Node::Kind::wait: append(*lane, {}, ticket); break;
    }
  }
  for (const auto& [captured, lane] : lanes) lane->is_spent = lane != &queue;
}

}  // namespace testing
