#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <random>
#include <vector>

#include "core/device.hpp"

namespace testing {

/// Queues that do nothing until someone waits, and then run in any order that their events allow.
class SimulatedQueues {
 public:
  using QueueId = crossfft::core::QueueId;
  using EventId = crossfft::core::EventId;

  QueueId create_queue(bool follows_default);
  void release(QueueId queue);
  EventId create_event();
  void release(EventId event);

  void push(QueueId queue, std::function<void()> work);
  void record(EventId event, QueueId queue);
  void wait(QueueId queue, EventId event);
  bool is_done(EventId event);
  void synchronize(QueueId queue);
  void synchronize_all();

 private:
  using Ticket = std::shared_ptr<bool>;  // true once its work has run

  struct Work {
    std::function<void()> run;
    std::vector<Ticket> after;
    Ticket done;
  };
  struct Queue {
    bool follows_default = false;
    std::deque<Work> waiting;
  };

  Queue& queue_of(QueueId queue);
  Ticket append(Queue& queue, std::function<void()> work, Ticket after);
  bool run_any();
  void finish(const Ticket& ticket);

  std::mutex mutex_;
  std::list<Queue> queues_{1};  // the first is the default one
  std::list<Ticket> events_;
  std::minstd_rand random_{1};
};

}  // namespace testing
