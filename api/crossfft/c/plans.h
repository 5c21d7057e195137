/** @file
 * Errors, data, options, plans and decisions, for C. Include crossfft.h. */
#ifndef CROSSFFT_C_PLANS_H
#define CROSSFFT_C_PLANS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
/* NOLINTBEGIN(modernize-use-using) */

/** @name Errors */

typedef enum crossfft_status {
  CROSSFFT_OK,
  CROSSFFT_INVALID_ARGUMENT,
  CROSSFFT_UNSUPPORTED,
  CROSSFFT_NO_DEVICE,
  CROSSFFT_OUT_OF_MEMORY,
  CROSSFFT_BACKEND_FAILURE
} crossfft_status;

/** The message of this thread's last failure, valid until its next. Empty if there was none. */
const char* crossfft_last_error(void);

/** @name Describing a transform */

/** The type of one side. Complex numbers are pairs of real ones; split ones lie in two arrays. */
typedef int crossfft_type;
enum {
  CROSSFFT_REAL_F32 = 1,
  CROSSFFT_REAL_F64,
  CROSSFFT_REAL_I16,
  CROSSFFT_COMPLEX_F32,
  CROSSFFT_COMPLEX_F64,
  CROSSFFT_COMPLEX_I16,
  CROSSFFT_SPLIT_F32,
  CROSSFFT_SPLIT_F64,
  CROSSFFT_SPLIT_I16
};

enum { CROSSFFT_NATURAL, CROSSFFT_FORWARD, CROSSFFT_INVERSE };
enum { CROSSFFT_NORM_BACKWARD, CROSSFFT_NORM_ORTHO, CROSSFFT_NORM_FORWARD, CROSSFFT_NORM_NONE };
enum {
  CROSSFFT_DCT1 = 1,
  CROSSFFT_DCT2,
  CROSSFFT_DCT3,
  CROSSFFT_DCT4,
  CROSSFFT_DST1,
  CROSSFFT_DST2,
  CROSSFFT_DST3,
  CROSSFFT_DST4
};

typedef struct crossfft_list {
  const int64_t* values;
  size_t count;
} crossfft_list;

/** A list that lives until the end of the block: `.shape = CROSSFFT_LIST(64, 1024)` */
#define CROSSFFT_LIST(...) \
  { (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t) }

/** Factors for one side of a transform; filters.h makes them. */
typedef struct crossfft_weights crossfft_weights;

/** What to compute, and where each element lies. */
typedef struct crossfft_transform {
  size_t size;
  crossfft_list shape;       /**< row-major; for real transforms the real side's */
  crossfft_list axes;        /**< those transformed, negative from the end; empty: all */
  int64_t direction;         /**< CROSSFFT_NATURAL is forward, except from complex to real */
  int64_t norm;              /**< one of the `CROSSFFT_NORM_` constants */
  crossfft_list in_strides;  /**< one per axis, in input elements; empty: packed */
  crossfft_list out_strides; /**< one per axis, in output elements; empty: packed */
  int64_t in_place;          /**< both views start at one address; packed real rows are padded */
  int64_t kind;              /**< from real to real: CROSSFFT_DCT1 to CROSSFFT_DST4 */
  crossfft_list in_shape;    /**< the input's own extents, to zero-pad or crop it */
  const crossfft_weights* in_weights;  /**< multiply the input, such as a window; null: none */
  const crossfft_weights* out_weights; /**< multiply the output */
} crossfft_transform;

/** @name Data */

typedef int crossfft_memory;
enum { CROSSFFT_HOST, CROSSFFT_PINNED, CROSSFFT_DEVICE };

/** Elements that the caller owns. It is passed by value, and will never gain a field. */
typedef struct crossfft_view {
  void* data;
  size_t count;
  crossfft_memory memory;
  void* imag; /**< of a split type, whose real parts are `data`; or the second of two signals */
} crossfft_view;

/** Makes a view. These four take constant data too, which must then be only an input. */
crossfft_view crossfft_on_host(const void* data, size_t count);
crossfft_view crossfft_on_pinned(const void* data, size_t count);
crossfft_view crossfft_on_device(const void* data, size_t count);
crossfft_view crossfft_split(crossfft_view real, crossfft_view imag);

/** Owns aligned, uninitialised elements. Pinned is ordinary memory where there is no GPU. */
typedef struct crossfft_buffer crossfft_buffer;

crossfft_status crossfft_buffer_create(crossfft_type type, size_t count, crossfft_memory memory,
                                       int device, crossfft_buffer** buffer);
crossfft_view crossfft_buffer_view(const crossfft_buffer* buffer);
void crossfft_buffer_destroy(crossfft_buffer* buffer);

/** Copies all of `from` to the start of `to`, between any two kinds of memory. Here and below, a
 * `stream` is a cudaStream_t. */
crossfft_status crossfft_copy(crossfft_type type, crossfft_view from, crossfft_view to);
crossfft_status crossfft_copy_on_stream(crossfft_type type, crossfft_view from, crossfft_view to,
                                        void* stream);

/** GPU scratch memory for plans that take turns. They keep it alive. */
typedef struct crossfft_workspace crossfft_workspace;

crossfft_status crossfft_workspace_create(crossfft_workspace** workspace);
void crossfft_workspace_destroy(crossfft_workspace* workspace);

/** @name Policies and options */

typedef int crossfft_backend;
enum { CROSSFFT_CPU, CROSSFFT_GPU, CROSSFFT_BOTH };

enum {
  CROSSFFT_POLICY_AUTOMATIC,
  CROSSFFT_POLICY_CPU,
  CROSSFFT_POLICY_GPU,
  CROSSFFT_POLICY_BY_SIZE,
  CROSSFFT_POLICY_MEASURE,
  CROSSFFT_POLICY_CUSTOM
};
enum { CROSSFFT_EFFORT_QUICK, CROSSFFT_EFFORT_MEASURE, CROSSFFT_EFFORT_PATIENT };
enum { CROSSFFT_ENGINE_AUTOMATIC, CROSSFFT_ENGINE_SIMD, CROSSFFT_ENGINE_FFTW };

/** What a custom policy is asked. */
typedef struct crossfft_request {
  size_t size;
  int64_t points; /**< of one transform */
  int64_t batch;
  int64_t memory;
} crossfft_request;

/** How a transform is computed. */
typedef struct crossfft_options {
  size_t size;
  int64_t policy;         /**< one of the `CROSSFFT_POLICY_` constants */
  int64_t device;         /**< for CROSSFFT_POLICY_GPU */
  int64_t large_points;   /**< for CROSSFFT_POLICY_BY_SIZE; 0: 8192 */
  int64_t batched_points; /**< likewise */
  /** For CROSSFFT_POLICY_CUSTOM. It is asked once for each kind of memory while the plan lives. */
  crossfft_backend (*choose)(const crossfft_request* request, void* context);
  void* context;
  int64_t memory;                      /**< where the data is expected */
  int64_t effort;                      /**< one of the `CROSSFFT_EFFORT_` constants */
  int64_t threads;                     /**< the most CPU threads; 0: the library chooses */
  int64_t expected_runs;               /**< 0: many */
  int64_t may_overwrite_input;         /**< allows faster routes that destroy the input */
  int64_t device_memory_limit;         /**< bytes; 0: what is free */
  const crossfft_workspace* workspace; /**< null: the plan's own */
  int64_t engine;                      /**< one of the `CROSSFFT_ENGINE_` constants */
} crossfft_options;

/** @name Plans */

/** A transform, a filter or a spectral operation. They are made apart, and then used alike. */
typedef struct crossfft_plan crossfft_plan;

/** Makes a plan. `options` may be null. Nothing that the structs point to is needed later. */
crossfft_status crossfft_plan_create(crossfft_type in, crossfft_type out,
                                     const crossfft_transform* transform,
                                     const crossfft_options* options, crossfft_plan** plan);
/** The plan that undoes a transform or a complex STFT, with the types and layouts swapped. */
crossfft_status crossfft_plan_inverse(const crossfft_plan* plan, crossfft_plan** inverse);
void crossfft_plan_destroy(crossfft_plan* plan);

/** The type of each side; 0 for a null plan. */
crossfft_type crossfft_input_type(const crossfft_plan* plan);
crossfft_type crossfft_output_type(const crossfft_plan* plan);
/** Elements that the view must hold. The lists below give the layout, and belong to the plan. */
size_t crossfft_input_size(const crossfft_plan* plan);
size_t crossfft_output_size(const crossfft_plan* plan);
crossfft_list crossfft_input_shape(const crossfft_plan* plan);
crossfft_list crossfft_output_shape(const crossfft_plan* plan);
crossfft_list crossfft_input_strides(const crossfft_plan* plan);
crossfft_list crossfft_output_strides(const crossfft_plan* plan);

/** Runs the plan. In place, both views have one address, and each counts its own elements. */
crossfft_status crossfft_execute(const crossfft_plan* plan, crossfft_view in, crossfft_view out);
/** Queues the transform on `stream`. The plan and the data must outlive the work. */
crossfft_status crossfft_execute_on_stream(const crossfft_plan* plan, crossfft_view in,
                                           crossfft_view out, void* stream);
/** After waiting for a stream: returns, once, the error of CPU work that failed on it. */
crossfft_status crossfft_plan_check(const crossfft_plan* plan);

/** Work that has been started. It keeps its plan alive, but not the data. */
typedef struct crossfft_task crossfft_task;

crossfft_status crossfft_submit(const crossfft_plan* plan, crossfft_view in, crossfft_view out,
                                crossfft_task** task);
int crossfft_task_ready(const crossfft_task* task);
/** Waits for the work, and returns what crossfft_execute() would have. */
crossfft_status crossfft_task_wait(const crossfft_task* task);
/** Waits for the work, and drops any error. */
void crossfft_task_destroy(crossfft_task* task);

/** @name Decisions */

/** A route that was weighed. It will never gain a field. */
typedef struct crossfft_candidate {
  int64_t backend;
  const char* route;
  int64_t threads;
  int64_t chunk_bytes;
  double gpu_share;
  double seconds;
} crossfft_candidate;

/** Where a transform runs, how its data travels, and why. Only the library makes these. */
typedef struct crossfft_decision {
  size_t size;
  int64_t backend;
  const char* route;
  const char* reason;
  int64_t threads;
  int64_t chunk_bytes;
  double gpu_share;
  const crossfft_candidate* candidates; /**< fastest first */
  size_t candidate_count;
  const char* engine;       /**< "simd" or "fftw"; empty if the CPU transforms nothing */
  double gpu_start_seconds; /**< about what starting CUDA takes; 0 if it had started before */
  double gpu_plan_seconds;  /**< about what making a plan on the GPU takes then */
} crossfft_decision;

/** A machine to decide for. */
typedef struct crossfft_machine {
  size_t size;
  int64_t cores;       /**< 0: as many as this process may use */
  int64_t gpus;        /**< 0: none */
  int64_t gpu_memory;  /**< free bytes on each; 0: plenty */
  int64_t gpu_started; /**< whether the process has paid for starting CUDA */
  const char* profile; /**< a file that `crossfft tune` wrote there; null: none */
} crossfft_machine;

/** The plan's decision for data in `memory`. That route is prepared if it is new to the plan. */
crossfft_status crossfft_plan_decision(const crossfft_plan* plan, crossfft_memory memory,
                                       crossfft_decision** decision);
/** The decision that such a plan would take on `machine` or, if that is null, on this one. */
crossfft_status crossfft_decide(crossfft_type in, crossfft_type out,
                                const crossfft_transform* transform,
                                const crossfft_options* options, const crossfft_machine* machine,
                                crossfft_decision** decision);
void crossfft_decision_destroy(crossfft_decision* decision);

/** @name This machine */

const char* crossfft_version(void);
/** Usable GPUs: 0 without a driver, without cuFFT, or in a build without CUDA. */
int crossfft_gpu_count(void);
/** Why there is no GPU, or empty if there is one. It is valid until this thread asks again. */
const char* crossfft_no_gpu_reason(void);
/** The least length from `length` up that both backends transform quickly. */
crossfft_status crossfft_next_fast_length(int64_t length, int64_t* fast);

/* NOLINTEND(modernize-use-using) */
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
