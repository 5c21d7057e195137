#include "core/table.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace crossfft::core {
namespace {

template <class T>
void write_values(std::span<const double> values, double scale, int repeats, std::byte* table) {
  T* next = reinterpret_cast<T*>(table);
  for (const double value : values) {
    next = std::fill_n(next, repeats, static_cast<T>(value * scale));
  }
}

}  // namespace

Table::Table(Index bytes) : bytes_(bytes), host_(allocate_host(bytes)) {
  std::memset(host_.get(), 0, bytes);
}

void Table::upload(Device& device, const std::byte* from, std::byte* to) const {
  const Queue queue = make_queue(device, false);
  run_and_wait(device, queue.get(), [&] { device.copy({to, from, bytes_}, queue.get()); });
}

Table::Copy Table::on(Device& device) const {
  const std::lock_guard lock(mutex_);
  std::erase_if(on_devices_, [](const OnDevice& known) { return known.copy.expired(); });
  for (const OnDevice& known : on_devices_) {
    if (Copy copy = known.device == &device ? known.copy.lock() : nullptr) return copy;
  }
  const std::shared_ptr<std::byte> copy = allocate(device, bytes_, Memory::device);
  upload(device, host_.get(), copy.get());
  on_devices_.push_back({&device, copy});
  return copy;
}

void Table::replace(const std::byte* values) {
  const std::lock_guard lock(mutex_);
  for (const OnDevice& known : on_devices_) {
    if (const auto copy = known.copy.lock()) {
      const DeviceScope scope(*known.device);
      upload(*known.device, values, copy.get());
    }
  }
  std::memcpy(host_.get(), values, bytes_);
}

TablePtr table_of(std::span<const double> values, double scale, int repeats, Scalar precision,
                  Index zeros) {
  auto table =
      std::make_shared<Table>((std::ssize(values) + zeros) * repeats * bytes_of(precision));
  const auto write = precision == Scalar::f32 ? write_values<float> : write_values<double>;
  write(values, scale, repeats, table->data());
  return table;
}

}  // namespace crossfft::core
