// Signals that come in blocks, for C.
#include "interop/c/results.hpp"
#include "interop/c/settings.hpp"

using namespace crossfft;
using namespace interop;
using namespace interop::c;

struct crossfft_stream : detail::StreamHandle {
  crossfft_stream(Job its_job, Element its_out, StreamHandle handle)
      : StreamHandle(std::move(handle)), job(its_job), out(its_out) {}

  using StreamHandle::feed_into;
  using StreamHandle::results_for;

  Job job;
  Element out;
};

namespace {

const crossfft_stream& stream_of(Job job, const crossfft_stream* stream, const char* refusal) {
  if (required(stream, "stream").job != job) refuse(refusal);
  return *stream;
}

crossfft_status feed_stream(crossfft_stream* stream, const crossfft_view& block, bool ends,
                            const crossfft_view& out, std::size_t* written) {
  if (written != nullptr) *written = 0;
  return guarded([&] {
    crossfft_stream& s = required(stream, "stream");
    const std::size_t count =
        s.feed_into(array_from(block), ends, array_from(out), bytes_of(s.out));
    if (written != nullptr) *written = count;
  });
}

crossfft_status count_results(const crossfft_stream* stream, std::size_t count, bool ends,
                              std::size_t* size) {
  return guarded([&] {
    // The block is not read, but may not be null.
    required(size, "size") = required(stream, "stream").results_for({stream, count}, ends);
  });
}

}  // namespace

crossfft_status crossfft_welch_stream_create(crossfft_type in, int64_t channels,
                                             const crossfft_welch_settings* settings,
                                             const crossfft_options* options,
                                             crossfft_stream** stream) {
  return created(stream, [&] {
    const Element from = samples_from(in);
    return crossfft_stream(
        Job::welch, real_like(from),
        detail::welch_stream(from, channels, detail::record(settings_from(settings)),
                             detail::record(options_from(options))));
  });
}

crossfft_status crossfft_cross_stream_create(crossfft_type in,
                                             const crossfft_welch_settings* settings,
                                             const crossfft_options* options,
                                             crossfft_stream** stream) {
  return created(stream, [&] {
    const Element from = samples_from(in);
    return crossfft_stream(Job::cross, complex_like(from),
                           detail::cross_stream(from, detail::record(settings_from(settings)),
                                                detail::record(options_from(options))));
  });
}

crossfft_status crossfft_stft_stream_create(crossfft_type in, crossfft_type out, int64_t channels,
                                            const crossfft_stft_settings* settings,
                                            const crossfft_options* options,
                                            crossfft_stream** stream) {
  return created(stream, [&] {
    const Element from = samples_from(in);
    const Element to = result_from(out, from);
    return crossfft_stream(
        Job::stft, to,
        detail::stft_stream(from, to, channels, detail::record(settings_from(settings)),
                            detail::record(options_from(options))));
  });
}

crossfft_status crossfft_inverse_stft_stream_create(crossfft_type out, int64_t channels,
                                                    const crossfft_stft_settings* settings,
                                                    const crossfft_options* options,
                                                    crossfft_stream** stream) {
  return created(stream, [&] {
    const Element to = restored_samples_from(out);
    return crossfft_stream(
        Job::inverse_stft, to,
        detail::inverse_stft_stream(to, channels, detail::record(settings_from(settings)),
                                    detail::record(options_from(options))));
  });
}

crossfft_status crossfft_convolver_stream_create(crossfft_type in, crossfft_type out,
                                                 int64_t channels, crossfft_view kernel,
                                                 const crossfft_convolver_settings* settings,
                                                 const crossfft_options* options,
                                                 crossfft_stream** stream) {
  return created(stream, [&] {
    const Element from = samples_from(in);
    const Element to = convolved_from(out, from);
    return crossfft_stream(
        Job::convolver, to,
        detail::convolver_stream(from, to, channels, kernel_from(kernel, settings),
                                 detail::record(options_from(options))));
  });
}

crossfft_status crossfft_stream_prepare(crossfft_stream* stream, int64_t largest_block) {
  return guarded([&] {
    detail::prepare_convolver(
        stream_of(Job::convolver, stream, "only a convolver's stream can be prepared"),
        largest_block);
  });
}

void crossfft_stream_destroy(crossfft_stream* stream) { delete stream; }

crossfft_status crossfft_stream_push(crossfft_stream* stream, crossfft_view block,
                                     crossfft_view out, size_t* written) {
  return feed_stream(stream, block, false, out, written);
}

crossfft_status crossfft_stream_finish(crossfft_stream* stream, crossfft_view out,
                                       size_t* written) {
  return feed_stream(stream, {}, true, out, written);
}

crossfft_status crossfft_stream_push_size(const crossfft_stream* stream, size_t count,
                                          size_t* size) {
  return count_results(stream, count, false, size);
}

crossfft_status crossfft_stream_finish_size(const crossfft_stream* stream, size_t* size) {
  return count_results(stream, 0, true, size);
}

crossfft_status crossfft_stream_spectrum(const crossfft_stream* stream,
                                         crossfft_spectrum** spectrum) {
  return created_as<OwnedSpectrum>(spectrum, [&] {
    const auto found = detail::spectrum_of(
        stream_of(Job::welch, stream, "only a stream of Welch's method has a spectrum"));
    return SpectralEstimate<double>{found->frequencies, found->power, found->segment,
                                    found->segments};
  });
}

crossfft_status crossfft_stream_relation(const crossfft_stream* stream, crossfft_relation relation,
                                         crossfft_spectrum** spectrum) {
  return created_as<OwnedSpectrum>(spectrum, [&] {
    const auto found = detail::relation_so_far(
        relation_from(relation),
        stream_of(Job::cross, stream, "only a stream of two signals has a relation"));
    return relation == CROSSFFT_COHERENCE ? OwnedSpectrum(detail::real_parts(found))
                                          : OwnedSpectrum(*found);
  });
}

void crossfft_spectrum_destroy(crossfft_spectrum* spectrum) {
  delete static_cast<OwnedSpectrum*>(spectrum);
}

crossfft_status crossfft_stream_segmentation(const crossfft_stream* stream,
                                             crossfft_segmentation** segmentation) {
  return created_as<OwnedSegmentation>(segmentation, [&] {
    return detail::segmentation_of(
        stream_of(Job::stft, stream, "only a stream of the STFT has a segmentation"));
  });
}

crossfft_status crossfft_stream_lost_samples(const crossfft_stream* stream, int64_t* places,
                                             size_t capacity, size_t* count) {
  return guarded([&] {
    write_list(*detail::lost_samples(
                   stream_of(Job::inverse_stft, stream, "only an inverse STFT loses samples")),
               places, capacity, count);
  });
}

crossfft_status crossfft_stream_decision(const crossfft_stream* stream,
                                         crossfft_decision** decision) {
  return created_as<OwnedDecision>(decision, [&] { return required(stream, "stream").decision(); });
}
