#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <stdexcept>
#include <vector>

#include "core/device.hpp"

namespace testing {

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

/// Queues that do nothing until someone waits, and then run in any order that their events allow.
/// They can be captured into graphs, and throw logic_error where CUDA would refuse.
class SimulatedQueues {
 public:
  using QueueId = crossfft::core::QueueId;
  using EventId = crossfft::core::EventId;

  QueueId create_queue(int device, bool follows_default);
  int owner_of(QueueId queue) { return queue_of(queue).device; }
  void release(QueueId queue);
  EventId create_event();
  void release(EventId event);

  void push(QueueId queue, std::function<void()> work);
  void record(EventId event, QueueId queue, bool outlives_capture);
  void wait(QueueId queue, EventId event, bool outlives_capture);
  bool is_done(EventId event);
  void synchronize(QueueId queue);
  void synchronize_all();

  void begin_capture(QueueId queue);
  std::uint64_t capture_id(QueueId queue);
  /// Returns what launches the graph on a queue.
  std::function<void(QueueId)> end_capture(QueueId queue);

 private:
  using Ticket = std::shared_ptr<bool>;  // true once its work has run

  struct Work {
    std::function<void()> run;
    std::vector<Ticket> after;
    Ticket done;
  };
  struct Queue;
  struct Event;

  /// A call that was captured, to be made at each launch.
  struct Node {
    enum class Kind { work, record, wait };

    Kind kind;
    const Queue* lane;
    std::function<void()> work{};
    Event* event = nullptr;
    bool outlives_capture = false;
  };
  struct Graph {
    std::uint64_t id;
    const Queue* origin;
    std::vector<Node> nodes{};
    bool has_ended = false;
  };
  /// A place in a graph: how much of each lane's work lies before it.
  struct Captured {
    std::shared_ptr<Graph> graph;
    std::map<const Queue*, int> progress{};
  };

  struct Queue {
    int device = 0;
    bool follows_default = false;
    std::deque<Work> waiting{};
    Captured captured{};
    bool is_spent = false;  // a launch's own, which goes once it is empty
  };
  struct Event {
    Ticket ticket;  // null until it is recorded
    Captured captured{};
  };

  Queue& queue_of(QueueId queue);
  static Event& event_of(EventId event) { return *reinterpret_cast<Event*>(event); }
  Ticket append(Queue& queue, std::function<void()> work = {}, Ticket after = {});
  static void capture(Queue& queue, Node node);
  void launch(const Graph& graph, Queue& queue);
  bool run_any();
  void finish(const Ticket& ticket);

  std::mutex mutex_;
  std::list<Queue> queues_{1};  // the first is the default one
  std::list<Event> events_;
  std::uint64_t captures_ = 0;
  std::minstd_rand random_{1};
};

}  // namespace testing
