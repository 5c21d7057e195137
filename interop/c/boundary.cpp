#include "interop/c/boundary.hpp"

#include <array>
#include <cstdio>

namespace crossfft::interop::c {
namespace {

using core::enumerator;
using detail::code;

static_assert(CROSSFFT_BACKEND_FAILURE == code(Errc::backend_failure) &&
              CROSSFFT_INVERSE == code(Direction::inverse) &&
              CROSSFFT_NORM_NONE == code(Norm::none) && CROSSFFT_DST4 == code(Kind::dst4) &&
              CROSSFFT_DEVICE == code(Memory::device) && CROSSFFT_BOTH == code(Backend::both) &&
              CROSSFFT_EFFORT_PATIENT == code(Effort::patient) &&
              CROSSFFT_ENGINE_FFTW == code(Engine::fftw));

// An array, so that a lack of memory can be reported too.
thread_local std::array<char, 1024> last_error{};

crossfft_status keep(crossfft_status status, const char* prefix, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s%s", prefix, message);
  return status;
}

const Weights* weights_from(const crossfft_weights* given) {
  return given != nullptr ? &given->weights : nullptr;
}

Policy policy_from(const crossfft_options& o) {
  const auto only_for = [&](bool is_set, std::int64_t policy, const std::string& words) {
    if (is_set && o.policy != policy) refuse(words, ", but policy is another");
  };
  only_for(o.device != 0, CROSSFFT_POLICY_GPU, "device is for CROSSFFT_POLICY_GPU");
  only_for(o.large_points != 0 || o.batched_points != 0, CROSSFFT_POLICY_BY_SIZE,
           "large_points and batched_points are for CROSSFFT_POLICY_BY_SIZE");
  only_for(o.choose != nullptr || o.context != nullptr, CROSSFFT_POLICY_CUSTOM,
           "choose and context are for CROSSFFT_POLICY_CUSTOM");
  switch (enumerator(o.policy, CROSSFFT_POLICY_CUSTOM, "policy")) {
    case CROSSFFT_POLICY_AUTOMATIC: break;
    case CROSSFFT_POLICY_CPU: return Policy::cpu();
    case CROSSFFT_POLICY_GPU: return Policy::gpu(o.device);
    case CROSSFFT_POLICY_MEASURE: return Policy::measure();
    case CROSSFFT_POLICY_BY_SIZE: {
      SizeRule rule;
      if (o.large_points != 0) rule.large_points = o.large_points;
      if (o.batched_points != 0) rule.batched_points = o.batched_points;
      return Policy::by_size(rule);
    }
    case CROSSFFT_POLICY_CUSTOM:
      required(o.choose, "choose");
      return Policy::custom([choose = o.choose, context = o.context](const Request& request) {
        const crossfft_request asked{sizeof(asked), request.points, request.batch,
                                     code(request.memory)};
        return static_cast<Backend>(choose(&asked, context));
      });
  }
  return Policy::automatic();
}

}  // namespace

crossfft_status status_of_failure() noexcept try { throw; } catch (const Error& error) {
  return keep(static_cast<crossfft_status>(error.code()), "", error.what());
} catch (const std::bad_alloc&) {
  return keep(CROSSFFT_OUT_OF_MEMORY, "crossfft: ", "there is not enough host memory");
} catch (const std::exception& error) {
  return keep(CROSSFFT_BACKEND_FAILURE, "crossfft: ", error.what());
} catch (...) {
  return keep(CROSSFFT_BACKEND_FAILURE, "crossfft: ", "a callback threw an exception");
}

Element element_from(crossfft_type type) {
  if (type < CROSSFFT_REAL_F32 || type > CROSSFFT_SPLIT_I16) {
    refuse("a type is ", type, ", which names no crossfft_type");
  }
  const int place = type - CROSSFFT_REAL_F32;
  return {static_cast<Scalar>(place % 3), static_cast<Parts>(place / 3)};
}

crossfft_type type_of(Element element) {
  return static_cast<crossfft_type>(CROSSFFT_REAL_F32 + code(element.scalar) +
                                    3 * code(element.parts));
}

Element samples_from(crossfft_type type) {
  const Element element = element_from(type);
  if (element.parts == Parts::split) refuse("a type is split, which only a plain transform takes");
  return element;
}

void check_types(Element in, Element out) {
  if (out.scalar == Scalar::i16) refuse("the output's type is int16, which only an input can be");
  if (in.scalar == Scalar::i16 && (out.scalar != Scalar::f32 || out.parts == Parts::real)) {
    refuse("int16 samples transform only to CROSSFFT_COMPLEX_F32 or CROSSFFT_SPLIT_F32");
  }
  if (in.scalar != Scalar::i16 && in.scalar != out.scalar) {
    refuse("the input and the output differ in precision; make both F32 or both F64");
  }
}

Memory memory_from(std::int64_t code) { return enumerator(code, Memory::device, "memory"); }

detail::Operand operand_from(const crossfft_view& view, Element element) {
  if (view.memory == parts_disagree) {
    refuse("the real and imaginary parts of a split array lie in different kinds of memory");
  }
  if (view.imag != nullptr && element.parts != Parts::split) {
    refuse("a view joins two arrays, but its type is not split and it is no pair of signals");
  }
  const Memory memory = memory_from(view.memory);
  return {{view.data, view.count, memory}, {view.imag, view.count, memory}};
}

detail::Operand pair_from(const crossfft_view& view, std::size_t least) {
  if (view.memory == parts_disagree) {
    refuse("x and y lie in different kinds of memory; give both in one");
  }
  if (view.imag == nullptr && least > 0) {
    refuse("the plan reads two signals, but y is missing; give both, in C as a crossfft_pair");
  }
  if (view.count < least) {
    refuse("x or y holds ", view.count, " elements, but the plan reads ", least, " of each");
  }
  return operand_from(view, {.parts = Parts::split});
}

detail::RawView array_from(const crossfft_view& view) { return operand_from(view, {}).re; }

detail::ListRecord list_from(const crossfft_list& list, const std::string& field) {
  constexpr std::size_t most_entries = 64;
  if (list.count > most_entries) {
    refuse(field, " has ", list.count, " entries, but the rank is at most 8");
  }
  if (list.count > 0) required(list.values, (field + ".values").c_str());
  return {list.values, list.count};
}

Transform transform_from(const crossfft_transform* given) {
  const auto t =
      current(required(given, "transform"),
              offsetof(crossfft_transform, in_shape) + sizeof(crossfft_list), "transform");
  return core::read_transform(
      {sizeof(detail::TransformRecord), list_from(t.shape, "shape"), list_from(t.axes, "axes"),
       t.direction, t.norm, list_from(t.in_strides, "in_strides"),
       list_from(t.out_strides, "out_strides"), t.in_place, t.kind,
       list_from(t.in_shape, "in_shape"), weights_from(t.in_weights), weights_from(t.out_weights)});
}

Options options_from(const crossfft_options* given) {
  if (given == nullptr) return {};
  const auto o = current(*given, offsetof(crossfft_options, workspace) + sizeof(void*), "options");
  return {policy_from(o),
          memory_from(o.memory),
          enumerator(o.effort, Effort::patient, "effort"),
          o.threads,
          o.expected_runs,
          o.may_overwrite_input != 0,
          o.device_memory_limit,
          o.workspace != nullptr ? std::optional(o.workspace->workspace) : std::nullopt,
          enumerator(o.engine, Engine::fftw, "engine")};
}

detail::MachineRecord machine_from(const crossfft_machine& given) {
  const auto m = current(given, offsetof(crossfft_machine, profile) + sizeof(void*), "machine");
  return {sizeof(detail::MachineRecord), m.cores, m.gpus, m.gpu_memory, m.gpu_started, m.profile};
}

}  // namespace crossfft::interop::c

const char* crossfft_last_error() { return crossfft::interop::c::last_error.data(); }
