// Plans that have weights or a response, as descriptions.
#pragma once

#include "core/problem/validate.hpp"

namespace crossfft::plan {

/// As `core::validate`, and with an operation if the transform has weights.
core::Description describe_plan(core::Element in, core::Element out, const Transform& transform,
                                bool may_overwrite_input);

}  // namespace crossfft::plan
