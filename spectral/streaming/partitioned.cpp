#include "spectral/streaming/partitioned.hpp"

#include <algorithm>
#include <bit>

#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"

namespace crossfft::spectral {
namespace {

constexpr Index shortest_partition = 32;
constexpr Index longest_first_partition = 16384;
constexpr Index partition_growth = 8;
// The last tier's transforms fall into one block, so with more tiers that block would take too
// long.
constexpr std::size_t most_tiers = 3;

template <class T>
void add_products(const T* __restrict a, const T* __restrict b, T* __restrict sums, Index bins) {
  for (Index i = 0; i < 2 * bins; i += 2) {
    sums[i] += a[i] * b[i] - a[i + 1] * b[i + 1];
    sums[i + 1] += a[i] * b[i + 1] + a[i + 1] * b[i];
  }
}

/// Partitions of one length, by overlap-save. A block's outputs are the inverse transform of each
/// earlier block's spectrum times that of a partition. Arrays hold one channel after another.
template <class T>
class Tier {
 public:
  /// For the taps from `first` up to `end`.
  Tier(const Taps& taps, Index first, Index end, Index length, Index channels)
      : length_(length),
        width_(width_of(taps.element)),
        channels_(channels),
        partitions_(core::ceil_div(end - first, length)),
        bins_(width_ == 1 ? length + 1 : 2 * length),
        kernel_stride_(taps.kernels > 1 ? partitions_ * 2 * bins_ : 0) {
    Taps parts{taps.element, {length}, taps.kernels * partitions_, {}, taps.mode};
    for (Index kernel = 0; kernel < taps.kernels; ++kernel) {
      const auto own = taps.values.begin() + kernel * taps.shape[0] * width_;
      parts.values.insert(parts.values.end(), own + first * width_, own + end * width_);
      parts.values.resize((kernel + 1) * partitions_ * length * width_);
    }
    responses_ = spectra_of(parts, {2 * length});

    const Index scalars =
        core::checked_count({partitions_ + 4, channels, 2 * bins_}, "the stream's partitions");
    core::require_host_memory(scalars * Index{sizeof(T)}, "the stream's partitions");
    for (auto* blocks : {&samples_, &outputs_}) blocks->resize(channels * 2 * length * width_);
    for (auto* bins : {&older_, &sum_}) bins->resize(channels * 2 * bins_);
    spectra_.resize(partitions_ * sum_.size());

    Problem forward = transforms_of(width_ == 1 ? core::Type::r2c : core::Type::c2c, false,
                                    taps.element.scalar, {channels, 1, 2 * length}, false);
    forward.may_overwrite_input = false;
    const auto route = [](const Problem& problem) {
      const routes::Site unaligned{Memory::host, false};
      return dispatch::build(canonical(problem), {}, {unaligned, unaligned},
                             {.engine = Partitioned::engine()});
    };
    forward_ = route(forward);
    inverse_ = route(packed_inverse(forward));
  }

  Index length() const { return length_; }
  Index filled() const { return filled_; }

  void restart() {
    for (auto* values : {&samples_, &outputs_, &older_, &spectra_}) {
      std::ranges::fill(*values, T{0});
    }
    filled_ = added_ = 0;
  }

  /// Where the channel's next samples go, and where the outputs at that place in a block lie.
  T* next_samples(Index channel) { return samples_.data() + next(channel); }
  T* next_outputs(Index channel) { return outputs_.data() + next(channel); }

  /// Adds the products of the older spectra, as far as is due once `filled` samples are there.
  void catch_up(Index filled) {
    for (; added_ < (partitions_ - 1) * filled / length_; ++added_) {
      add_partition(added_ + 1, older_);
    }
  }

  /// Computes the block's spectrum as if zeros followed the samples so far, and its outputs if they
  /// are wanted.
  void compute(bool is_wanted) {
    forward_->run(data_of(samples_.data()), data_of(spectra_.data() + newest_ * sum_.size()));
    if (!is_wanted) return;
    catch_up(length_);
    std::ranges::copy(older_, sum_.begin());
    add_partition(0, sum_);
    inverse_->run(data_of(sum_.data()), data_of(outputs_.data()));
  }

  void advance(Index count) {
    filled_ += count;
    if (filled_ < length_) return;
    filled_ = added_ = 0;
    newest_ = (newest_ + 1) % partitions_;
    std::ranges::fill(older_, T{0});
    for (Index channel = 0; channel < channels_; ++channel) {
      T* const block = next_samples(channel);
      std::copy_n(block, length_ * width_, block - length_ * width_);
      std::fill_n(block, length_ * width_, T{0});
    }
  }

 private:
  static Data data_of(T* values) { return {reinterpret_cast<std::byte*>(values)}; }

  Index next(Index channel) const { return ((2 * channel + 1) * length_ + filled_) * width_; }

  void add_partition(Index partition, std::vector<T>& sums) const {
    const T* const spectra =
        spectra_.data() + (newest_ + partitions_ - partition) % partitions_ * sums.size();
    const T* const responses =
        reinterpret_cast<const T*>(responses_->data()) + partition * 2 * bins_;
    for (Index channel = 0; channel < channels_; ++channel) {
      add_products(spectra + channel * 2 * bins_, responses + channel * kernel_stride_,
                   sums.data() + channel * 2 * bins_, bins_);
    }
  }

  Index length_, width_, channels_, partitions_, bins_, kernel_stride_;
  core::TablePtr responses_;
  std::unique_ptr<routes::Route> forward_, inverse_;
  std::vector<T> samples_, outputs_;  // of the block before, and of this one
  std::vector<T> spectra_;            // a ring, with a place for each partition
  std::vector<T> older_, sum_;
  Index filled_ = 0, newest_ = 0;
  Index added_ = 0;  // partitions in `older_`
};

/// The first tier answers at once. Each later one starts at the tap of its own length, so it can
/// wait for a whole block.
template <class T>
class Tiers final : public Partitioned {
 public:
  Tiers(Element in, Index channels, const Taps& taps, Index length)
      : in_(in), width_(width_of(taps.element)), channels_(channels) {
    const Index count = taps.shape[0];
    for (Index first = 0; first < count; first = length *= partition_growth) {
      const Index end = partition_growth * length;
      const bool is_last = tiers_.size() + 1 == most_tiers || count <= 2 * end;
      tiers_.emplace_back(taps, first, is_last ? count : end, length, channels);
      if (is_last) break;
    }
  }

  Index length() const override { return tiers_.front().length(); }

  void restart(Index skipped) override {
    for (Tier<T>& tier : tiers_) tier.restart();
    skipped_ = skipped;
  }

  std::byte* filter(const void* samples, Index count, std::byte* outputs) override {
    T* next = reinterpret_cast<T*>(outputs);
    for (Index done = 0; done < count;) {
      const Index part = std::min(count - done, length() - tiers_.front().filled());
      if (samples != nullptr) {
        in_.scalar == Scalar::i16 ? take(static_cast<const std::int16_t*>(samples), done, part)
                                  : take(static_cast<const T*>(samples), done, part);
      }
      tiers_.front().compute(skipped_ < part);
      for (Tier<T>& tier : std::span(tiers_).subspan(1)) add_later_taps(tier, part);
      next = give(part, next);
      tiers_.front().advance(part);
      done += part;
    }
    return reinterpret_cast<std::byte*>(next);
  }

 private:
  /// The block holds zeros so far, which serve as the imaginary parts of real samples.
  template <class S>
  void take(const S* samples, Index first, Index count) {
    const Index parts = width_of(in_);
    for (Index channel = 0; channel < channels_; ++channel) {
      T* const to = tiers_.front().next_samples(channel);
      for (Index part = 0; part < parts; ++part) {
        const S* const from = samples + (first * channels_ + channel) * parts + part;
        for (Index i = 0; i < count; ++i) to[i * width_ + part] = from[i * channels_ * parts];
      }
    }
  }

  void add_later_taps(Tier<T>& tier, Index count) {
    for (Index channel = 0; channel < channels_; ++channel) {
      std::copy_n(tiers_.front().next_samples(channel), count * width_, tier.next_samples(channel));
      T* const sums = tiers_.front().next_outputs(channel);
      std::transform(sums, sums + count * width_, tier.next_outputs(channel), sums, std::plus());
    }
    const bool is_wanted = skipped_ < 2 * tier.length() - tier.filled();  // in the next block
    if (is_wanted) tier.catch_up(tier.filled() + count);
    if (tier.filled() + count == tier.length()) tier.compute(is_wanted);
    tier.advance(count);
  }

  T* give(Index count, T* outputs) {
    const Index first = std::min(skipped_, count);
    skipped_ -= first;
    for (Index channel = 0; channel < channels_; ++channel) {
      const T* const from = tiers_.front().next_outputs(channel) + first * width_;
      for (Index part = 0; part < width_; ++part) {
        for (Index i = 0; i < count - first; ++i) {
          outputs[(i * channels_ + channel) * width_ + part] = from[i * width_ + part];
        }
      }
    }
    return outputs + (count - first) * channels_ * width_;
  }

  Element in_;
  Index width_, channels_;
  std::vector<Tier<T>> tiers_;
  Index skipped_ = 0;
};

}  // namespace

Index Partitioned::length_for(Index block) {
  return static_cast<Index>(std::bit_ceil(
      static_cast<std::uint64_t>(std::clamp(block, shortest_partition, longest_first_partition))));
}

std::string_view Partitioned::engine() {
  return dispatch::wanted_engine(detail::code(Engine::simd));
}

std::unique_ptr<Partitioned> make_partitioned(Element in, Index channels, const Taps& taps,
                                              Index block) {
  const Index length = Partitioned::length_for(block);
  if (taps.element.scalar == Scalar::f32) {
    return std::make_unique<Tiers<float>>(in, channels, taps, length);
  }
  return std::make_unique<Tiers<double>>(in, channels, taps, length);
}

}  // namespace crossfft::spectral
