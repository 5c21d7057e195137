#include "tests/simulated/queues.hpp"

#include <algorithm>

namespace testing {

SimulatedQueues::Queue& SimulatedQueues::queue_of(QueueId queue) {
  return queue == nullptr ? queues_.front() : *reinterpret_cast<Queue*>(queue);
}

SimulatedQueues::QueueId SimulatedQueues::create_queue(int device, bool follows_default) {
  const std::lock_guard lock(mutex_);
  queues_.push_back({device, follows_default});
  return reinterpret_cast<QueueId>(&queues_.back());
}

void SimulatedQueues::release(QueueId queue) {
  synchronize(queue);
  const std::lock_guard lock(mutex_);
  queues_.remove_if([&](const Queue& other) { return &other == &queue_of(queue); });
}

SimulatedQueues::EventId SimulatedQueues::create_event() {
  const std::lock_guard lock(mutex_);
  return reinterpret_cast<EventId>(&events_.emplace_back());
}

void SimulatedQueues::release(EventId event) {
  const std::lock_guard lock(mutex_);
  events_.remove_if([&](const Event& other) { return &other == &event_of(event); });
}

SimulatedQueues::Ticket SimulatedQueues::append(Queue& queue, std::function<void()> work,
                                                Ticket after) {
  require(!queue.captured.graph, "a queue that is being captured was waited for, or launched on");
  Work next{std::move(work), {}, std::make_shared<bool>(false)};
  if (after) next.after.push_back(std::move(after));
  const Queue* const legacy = &queues_.front();
  for (const Queue& other : queues_) {
    const bool ordered =
        &queue == legacy ? other.follows_default : queue.follows_default && &other == legacy;
    require(!ordered || !other.captured.graph, "the default queue would depend on a capture");
    if (ordered && !other.waiting.empty()) next.after.push_back(other.waiting.back().done);
  }
  return queue.waiting.emplace_back(std::move(next)).done;
}

void SimulatedQueues::push(QueueId queue, std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  Queue& lane = queue_of(queue);
  if (lane.captured.graph) return capture(lane, {Node::Kind::work, &lane, std::move(work)});
  append(lane, std::move(work));
}

void SimulatedQueues::record(EventId event, QueueId queue, bool outlives_capture) {
  const std::lock_guard lock(mutex_);
  Queue& lane = queue_of(queue);
  if (!lane.captured.graph) {
    require(!outlives_capture, "an event was to outlive a capture, but there is none");
    event_of(event) = {append(lane)};
    return;
  }
  capture(lane, {Node::Kind::record, &lane, {}, &event_of(event), outlives_capture});
  if (!outlives_capture) event_of(event).captured = lane.captured;
}

void SimulatedQueues::wait(QueueId queue, EventId event, bool outlives_capture) {
  const std::lock_guard lock(mutex_);
  Queue& lane = queue_of(queue);
  const auto& [ticket, place] = event_of(event);
  if (place.graph) {
    require(!outlives_capture && !place.graph->has_ended &&
                (!lane.captured.graph || lane.captured.graph == place.graph),
            "a captured event was waited for outside its graph");
    lane.captured.graph = place.graph;
    for (const auto& [other, done] : place.progress) {
      lane.captured.progress[other] = std::max(lane.captured.progress[other], done);
    }
  } else if (lane.captured.graph) {
    require(outlives_capture || !ticket, "a graph would depend on work outside it");
  } else {
    require(!outlives_capture, "an event was to outlive a capture, but there is none");
    append(lane, {}, ticket);
    return;
  }
  capture(lane, {Node::Kind::wait, &lane, {}, &event_of(event), outlives_capture});
}

bool SimulatedQueues::run_any() {
  queues_.remove_if([](const Queue& queue) { return queue.is_spent && queue.waiting.empty(); });
  std::vector<Queue*> ready;
  for (Queue& queue : queues_) {
    if (queue.waiting.empty()) continue;
    const auto& after = queue.waiting.front().after;
    if (std::all_of(after.begin(), after.end(), [](const Ticket& ticket) { return *ticket; })) {
      ready.push_back(&queue);
    }
  }
  if (ready.empty()) return false;
  auto& waiting = ready[random_() % ready.size()]->waiting;
  if (waiting.front().run) waiting.front().run();
  *waiting.front().done = true;
  waiting.pop_front();
  return true;
}

void SimulatedQueues::finish(const Ticket& ticket) {
  while (!*ticket) require(run_any(), "the simulated queues wait for each other");
}

bool SimulatedQueues::is_done(EventId event) {
  const std::lock_guard lock(mutex_);
  const auto& [ticket, place] = event_of(event);
  require(!place.graph, "a captured event was asked about");
  run_any();
  return !ticket || *ticket;
}

void SimulatedQueues::synchronize(QueueId queue) {
  const std::lock_guard lock(mutex_);
  finish(append(queue_of(queue)));
}

void SimulatedQueues::synchronize_all() {
  const std::lock_guard lock(mutex_);
  while (run_any()) {
  }
}

}  // namespace testing
