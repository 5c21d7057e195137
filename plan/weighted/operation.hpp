#pragma once

#include <optional>

#include "core/operation.hpp"
#include "plan/weighted/factors.hpp"

namespace crossfft::plan {

/// A batch of transforms with products around them: weights on either side and, for a filter, a
/// response and the way back. Its arrays have the transforms' axes.
class Weighted : public core::Operation {
 public:
  struct Products {
    std::optional<Factors> in, response, out;
    bool is_window = false;  ///< `in` has a factor for each scalar of a forward transform's row
  };

  explicit Weighted(Products products) : products_(std::move(products)) {}

  const char* name() const override { return products_.response ? "a filter" : "a weighted plan"; }
  int transforms() const override { return products_.response ? 2 : 1; }
  bool is_fusible() const override {
    return !products_.out && (products_.is_window || !products_.in);
  }
  std::size_t batch_rank(const core::Computation& work) const override {
    return work.transforms.batch_rank;
  }

  core::Tiles cut(const core::Computation& work, const Cut& cut,
                  core::StepFactory& factory) const override;

 private:
  Products products_;
};

}  // namespace crossfft::plan
