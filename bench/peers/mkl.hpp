// Intel's MKL as a peer. It is loaded at run time, so nothing here needs its headers or links it.
#pragma once

#include "bench/peers/peers.hpp"

namespace bench {

class Mkl {
 public:
  /// Any library that exports MKL's DFTI functions.
  explicit Mkl(const std::string& library);

  /// A held descriptor, out of place, with an inverse's scale built in.
  Runner plan(const Job& job, int threads, const void* in, void* out) const;

 private:
  using Function = long (*)(...);
  Function find(const std::string& name) const;

  void* library_;
};

}  // namespace bench
