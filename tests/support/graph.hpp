#pragma once

#include "tests/support/targets.hpp"

namespace testing {

/// What `work` puts on a stream of the first device, captured as a host program would.
class TestGraph {
 public:
  explicit TestGraph(const std::function<void(cf::Stream)>& work);

  void launch(const TestStream& stream) const { launch_(stream.get()); }

 private:
  std::function<void(cf::Stream)> launch_;
};

}  // namespace testing
