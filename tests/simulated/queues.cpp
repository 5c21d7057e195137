#include "tests/simulated/queues.hpp"

#include <algorithm>
#include <stdexcept>

namespace testing {

SimulatedQueues::Queue& SimulatedQueues::queue_of(QueueId queue) {
  return queue == nullptr ? queues_.front() : *reinterpret_cast<Queue*>(queue);
}

SimulatedQueues::QueueId SimulatedQueues::create_queue(bool follows_default) {
  const std::lock_guard lock(mutex_);
  queues_.push_back({follows_default, {}});
  return reinterpret_cast<QueueId>(&queues_.back());
}

void SimulatedQueues::release(QueueId queue) {
  synchronize(queue);
  const std::lock_guard lock(mutex_);
  queues_.remove_if([&](const Queue& other) { return &other == &queue_of(queue); });
}

SimulatedQueues::EventId SimulatedQueues::create_event() {
  const std::lock_guard lock(mutex_);
  return reinterpret_cast<EventId>(&events_.emplace_back(std::make_shared<bool>(true)));
}

void SimulatedQueues::release(EventId event) {
  const std::lock_guard lock(mutex_);
  events_.remove_if(
      [&](const Ticket& other) { return &other == reinterpret_cast<Ticket*>(event); });
}

SimulatedQueues::Ticket SimulatedQueues::append(Queue& queue, std::function<void()> work,
                                                Ticket after) {
  Work next{std::move(work), {}, std::make_shared<bool>(false)};
  if (after) next.after.push_back(std::move(after));
  const Queue* const legacy = &queues_.front();
  for (const Queue& other : queues_) {
    const bool ordered =
        &queue == legacy ? other.follows_default : queue.follows_default && &other == legacy;
    if (ordered && !other.waiting.empty()) next.after.push_back(other.waiting.back().done);
  }
  return queue.waiting.emplace_back(std::move(next)).done;
}

void SimulatedQueues::push(QueueId queue, std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  append(queue_of(queue), std::move(work), nullptr);
}

void SimulatedQueues::record(EventId event, QueueId queue) {
  const std::lock_guard lock(mutex_);
  *reinterpret_cast<Ticket*>(event) = append(
      queue_of(queue), [] {}, nullptr);
}

void SimulatedQueues::wait(QueueId queue, EventId event) {
  const std::lock_guard lock(mutex_);
  append(
      queue_of(queue), [] {}, *reinterpret_cast<Ticket*>(event));
}

bool SimulatedQueues::run_any() {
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
  waiting.front().run();
  *waiting.front().done = true;
  waiting.pop_front();
  return true;
}

void SimulatedQueues::finish(const Ticket& ticket) {
  while (!*ticket) {
    if (!run_any()) throw std::logic_error("the simulated queues wait for each other");
  }
}

bool SimulatedQueues::is_done(EventId event) {
  const std::lock_guard lock(mutex_);
  run_any();
  return **reinterpret_cast<Ticket*>(event);
}

void SimulatedQueues::synchronize(QueueId queue) {
  const std::lock_guard lock(mutex_);
  finish(append(
      queue_of(queue), [] {}, nullptr));
}

void SimulatedQueues::synchronize_all() {
  const std::lock_guard lock(mutex_);
  while (run_any()) {
  }
}

}  // namespace testing
