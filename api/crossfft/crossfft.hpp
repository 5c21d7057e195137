// One plan/execute FFT interface for the CPU and the GPU. Spectra are in <crossfft/spectral.hpp>.
#pragma once

#include <crossfft/arrays.hpp>
#include <crossfft/bins.hpp>
#include <crossfft/buffer.hpp>
#include <crossfft/decision.hpp>
#include <crossfft/elements.hpp>
#include <crossfft/elementwise.hpp>
#include <crossfft/error.hpp>
#include <crossfft/extents.hpp>
#include <crossfft/fftn.hpp>
#include <crossfft/filter.hpp>
#include <crossfft/one_call.hpp>
#include <crossfft/options.hpp>
#include <crossfft/pinned.hpp>
#include <crossfft/plan.hpp>
#include <crossfft/policy.hpp>
#include <crossfft/system.hpp>
#include <crossfft/task.hpp>
#include <crossfft/transform.hpp>
#include <crossfft/view.hpp>
#include <crossfft/weights.hpp>
