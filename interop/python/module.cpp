// The module crossfft._core: errors, and what concerns the whole process.
#include <crossfft/crossfft.hpp>

#include "backends/cuda/platform.hpp"
#include "interop/python/bindings.hpp"
#include "plan/plan_cache.hpp"

namespace crossfft::python {
namespace {

PyObject* exception_for(Errc code) {
  switch (code) {
    case Errc::invalid_argument: return PyExc_ValueError;
    case Errc::unsupported: return PyExc_NotImplementedError;
    case Errc::out_of_memory: return PyExc_MemoryError;
    default: return PyExc_RuntimeError;
  }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetString(exception_for(error.code()), error.what());
  }
}

nb::dict describe_system() {
  SystemInfo found;
  std::vector<std::string> gpus;
  {
    const WithoutGil released;
    found = system_info();
    for (int gpu = 0; gpu < found.gpus; ++gpu) gpus.push_back(gpu_info(gpu).name);
  }
  nb::dict fields;
  fields["version"] = found.version;
  fields["cpu_library"] = found.cpu_library;
  fields["cores"] = found.cores;
  fields["gpu_library"] = found.gpu_library;
  fields["gpus"] = gpus;
  fields["no_gpu_reason"] = found.no_gpu_reason;
  fields["profile_path"] = found.profile_path;
  fields["no_profile_reason"] = found.no_profile_reason;
  return fields;
}

std::string tune_with(const nb::callable& progress, const std::string& path) {
  const WithoutGil released;
  return tune(
      [&](double done, const std::string& what) {
        const nb::gil_scoped_acquire held;
        progress(done, what);
      },
      path);
}

void bind_cache(nb::module_& module) {
  using plan::PlanCache;
  const nb::call_guard<WithoutGil> released;
  module.def("clear_cache", clear_plan_cache, released);
  module.def(
      "set_cache_limit",
      [](Index plans, Index bytes) {
        PlanCache::instance().set_limit({plans, bytes});
      },
      released);
  module.def("cache_info", [] {
    const PlanCache::Size size = PlanCache::instance().size();
    return Dims{size.plans, size.bytes, PlanCache::limit().plans, PlanCache::limit().bytes};
  });
}

}  // namespace

nb::dict fields_of(const Decision& decision) {
  nb::list candidates;
  for (const Candidate& c : decision.candidates) {
    candidates.append(nb::make_tuple(to_string(c.backend), c.route, c.threads, c.chunk_bytes,
                                     c.gpu_share, c.seconds));
  }
  nb::dict fields;
  fields["backend"] = to_string(decision.backend);
  fields["route"] = decision.route;
  fields["reason"] = decision.reason;
  fields["engine"] = decision.engine;
  fields["threads"] = decision.threads;
  fields["chunk_bytes"] = decision.chunk_bytes;
  fields["gpu_share"] = decision.gpu_share;
  fields["candidates"] = candidates;
  return fields;
}

}  // namespace crossfft::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace crossfft::python;
  // Plans in a daemon thread or a cache may rightly outlive the interpreter.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);

  module.attr("version") = CROSSFFT_VERSION;
  module.attr("cuda_release") = CROSSFFT_CUDA_RELEASE;
  module.def("add_library_folder", [](const nb::bytes& folder) {
    crossfft::cuda::library_folders().emplace_back(folder.c_str());
  });
  module.def("system_info", describe_system);
  module.def("gpu_count", crossfft::gpu_count, nb::call_guard<WithoutGil>());
  module.def("tune", tune_with);
  module.def("next_fast_length", [](Index n) { return crossfft::next_fast_length(n); });
  bind_cache(module);
  bind_arrays(module);
  bind_settings(module);
  bind_plans(module);
  bind_streams(module);
}
