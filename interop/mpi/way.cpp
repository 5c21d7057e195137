#include "interop/mpi/way.hpp"

#include <dlfcn.h>

namespace crossfft::mpi {
namespace {

enum class KnowsCuda : Index { yes, unsaid, no };

/// Open MPI and MPICH answer this, in the releases and builds that have the function.
KnowsCuda ask_mpi() {
  const auto ask = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  if (ask == nullptr) return KnowsCuda::unsaid;
  return ask() != 0 ? KnowsCuda::yes : KnowsCuda::no;
}

void check_wanted(const Exchange& wanted, bool on_device, KnowsCuda knows) {
  const bool sends_from_gpu = wanted.messages == Messages::device;
  if (sends_from_gpu && wanted.within_node == WithinNode::shared_memory) {
    refuse("messages is device, but within_node is shared_memory, whose buffers are on the host");
  }
  if (!on_device && (sends_from_gpu || wanted.within_node == WithinNode::cuda_ipc)) {
    refuse(sends_from_gpu ? "messages is device" : "within_node is cuda_ipc",
           ", but not every rank's input and output are on a GPU; set Options::memory, and pass "
           "device data");
  }
  if (sends_from_gpu && knows == KnowsCuda::no) {
    core::fail(Errc::unsupported,
               "messages is device, but this MPI says that it does not know CUDA");
  }
}

}  // namespace

std::vector<Way> ways_to_try(const Ranks& ranks, const Exchange& wanted, bool on_device) {
  const auto knows = on_device ? KnowsCuda{ranks.all.most(detail::code(ask_mpi()))} : KnowsCuda::no;
  ranks.all.together([&] { check_wanted(wanted, on_device, knows); });
  const bool are_alone = ranks.all.most(ranks.near.size()) == 1;
  const bool is_named = wanted.within_node != WithinNode::automatic;
  const bool sends_from_gpu = wanted.messages == Messages::device ||
                              (wanted.messages == Messages::automatic && knows == KnowsCuda::yes);

  std::string reason = on_device ? "all the data is on GPUs" : "there is data in host memory";
  if (is_named) reason += "; within_node is named";
  if (are_alone) reason += "; no rank shares its node";
  if (wanted.messages != Messages::automatic) {
    reason += "; messages is named";
  } else if (on_device) {
    reason += sends_from_gpu ? "; MPI knows CUDA" : "; MPI does not say that it knows CUDA";
  }

  std::vector<Way> ways;
  const auto add = [&](WithinNode within, Memory buffers) {
    const bool suits_ranks = !are_alone || within == WithinNode::messages;
    const bool suits_data =
        buffers == Memory::device ? on_device : wanted.messages != Messages::device;
    if (!suits_data || (is_named ? within != wanted.within_node : !suits_ranks)) return;
    ways.push_back({within, buffers, sends_from_gpu ? buffers : Memory::host, reason});
  };
  add(WithinNode::cuda_ipc, Memory::device);
  if (sends_from_gpu) add(WithinNode::messages, Memory::device);
  add(WithinNode::shared_memory, Memory::host);
  if (!sends_from_gpu) add(WithinNode::messages, Memory::device);
  add(WithinNode::messages, Memory::host);
  return ways;
}

}  // namespace crossfft::mpi
