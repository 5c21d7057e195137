// Results for C: each is its plain struct, together with all that the struct points to.
#pragma once

#include <crossfft/cross_spectra.hpp>

#include "interop/c/boundary.hpp"

namespace crossfft::interop::c {

class OwnedDecision : public crossfft_decision {
 public:
  explicit OwnedDecision(Decision decision) : crossfft_decision{}, kept_(std::move(decision)) {
    for (const Candidate& c : kept_.candidates) {
      list_.push_back({detail::code(c.backend), c.route.c_str(), c.threads, c.chunk_bytes,
                       c.gpu_share, c.seconds});
    }
    static_cast<crossfft_decision&>(*this) = {sizeof(crossfft_decision),
                                              detail::code(kept_.backend),
                                              kept_.route.c_str(),
                                              kept_.reason.c_str(),
                                              kept_.threads,
                                              kept_.chunk_bytes,
                                              kept_.gpu_share,
                                              list_.data(),
                                              list_.size(),
                                              kept_.engine.c_str(),
                                              kept_.gpu_start_seconds,
                                              kept_.gpu_plan_seconds};
  }

 private:
  Decision kept_;
  std::vector<crossfft_candidate> list_;
};

class OwnedSegmentation : public crossfft_segmentation {
 public:
  explicit OwnedSegmentation(std::shared_ptr<const Segmentation> cut)
      : crossfft_segmentation{sizeof(crossfft_segmentation),
                              cut->frequencies.data(),
                              cut->frequencies.size(),
                              cut->segment,
                              cut->hop,
                              cut->segments,
                              cut->first_time,
                              cut->time_step},
        kept_(std::move(cut)) {}

 private:
  std::shared_ptr<const Segmentation> kept_;
};

class OwnedSpectrum : public crossfft_spectrum {
 public:
  template <class T>
  explicit OwnedSpectrum(SpectralEstimate<T> found) : crossfft_spectrum{} {
    const auto kept = std::make_shared<const SpectralEstimate<T>>(std::move(found));
    static_cast<crossfft_spectrum&>(*this) = {sizeof(crossfft_spectrum),
                                              kept->frequencies.data(),
                                              kept->frequencies.size(),
                                              reinterpret_cast<const double*>(kept->values.data()),
                                              kept->values.size(),
                                              type_of(detail::element_of<T>),
                                              kept->segment,
                                              kept->segments};
    kept_ = kept;
  }

 private:
  std::shared_ptr<const void> kept_;
};

/// Writes as much of `list` as fits, and its whole length.
inline void write_list(const std::vector<std::int64_t>& list, std::int64_t* places,
                       std::size_t capacity, std::size_t* count) {
  required(count, "count") = list.size();
  if (capacity == 0) return;
  std::copy_n(list.begin(), std::min(capacity, list.size()), &required(places, "places"));
}

}  // namespace crossfft::interop::c
