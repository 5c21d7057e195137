#pragma once

#include <span>

#include "core/device.hpp"
#include "core/system/fork.hpp"
#include "core/system/host.hpp"

namespace crossfft::core {

/// Numbers that steps read, such as a window or a response. They lie in aligned host memory, and on
/// each device for as long as something there uses them.
class Table {
 public:
  using Copy = std::shared_ptr<const std::byte>;

  /// Zeros, to be filled in before anything uses them.
  explicit Table(Index bytes);

  Index bytes() const { return bytes_; }
  std::byte* data() { return host_.get(); }
  const std::byte* data() const { return host_.get(); }

  /// Within a DeviceScope.
  Copy on(Device& device) const;

  /// Overwrites every copy where it lies, with as many bytes. No step may be reading one.
  void replace(const std::byte* values);

 private:
  struct OnDevice {
    Device* device;
    std::weak_ptr<std::byte> copy;
  };

  void upload(Device& device, const std::byte* from, std::byte* to) const;

  Index bytes_;
  HostMemory host_;
  mutable ForkSafeMutex mutex_;
  mutable std::vector<OnDevice> on_devices_;
};

using TablePtr = std::shared_ptr<const Table>;

/// Each value times `scale`, `repeats` times over, in that precision, and then `zeros`.
TablePtr table_of(std::span<const double> values, double scale, int repeats, Scalar precision,
                  Index zeros = 0);

}  // namespace crossfft::core
