// The unit from which work is composed, and a backend's answer when it is asked for one.
#pragma once

#include <memory>
#include <string>

#include "core/problem/element.hpp"

namespace crossfft::core {

class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

/// A GPU's stream. Null is the default one.
using QueueId = struct QueueTag*;

/// Work on memory that its processor can reach. One thread at a time enqueues a GPU's step.
class Step : public Interface {
 public:
  virtual Index scratch_bytes() const = 0;
  virtual void enqueue(Data in, Data out, std::byte* scratch, QueueId queue) const = 0;
};
using StepPtr = std::shared_ptr<const Step>;

struct Declined {
  std::string reason;  ///< in words a user can act on
  bool in_any_layout = false;
};

/// A plan, or why there is none.
template <class T>
struct Planned {
  template <class Derived>
  Planned(std::unique_ptr<Derived> made) : plan(std::move(made)) {}
  Planned(Declined why) : declined(std::move(why)) {}

  std::unique_ptr<T> plan;
  Declined declined;
};

}  // namespace crossfft::core
