#include <opencv2/core.hpp>

#include "tests/arrays/indexed.hpp"

using namespace testing;

namespace {

template <class T>
auto mat_at(const cv::Mat& mat) {
  return [mat](const Indices& i) -> T& {
    const std::vector<int> index(i.begin(), i.end());
    return *reinterpret_cast<T*>(const_cast<uchar*>(mat.ptr(index.data())));
  };
}

}  // namespace

TEST_CASE("OpenCV's matrices and regions are transformed, with two channels as complex") {
  cv::Mat image(8, 10, CV_32F), bins(6, 7, CV_32FC2);
  const cv::Rect from(2, 1, 6, 5), to(1, 1, 4, 5);
  const Array input = fill({5, 6}, mat_at<float>(image(from)));
  const cf::Plan<float, c64> plan(image(from), bins(to));
  plan.submit(image(from), bins(to)).wait();
  const Array found = read({5, 4}, mat_at<c64>(bins(to)));
  check_transform({{5, 6}}, Sides::from_real, input, found);

  const cv::Mat_<cv::Vec2f> typed = bins(to);
  check_transform({{5, 6}}, Sides::to_real, found, read(cf::irfftn(typed)));
  check_refused("has shape {5, 6} with strides {6, 1}",
                [&] { plan.execute(image(from).clone(), bins(to)); });
}

TEST_CASE("more channels than two are a last axis, and a Mat may have more axes than two") {
  const cv::Mat_<cv::Vec3d> colours(4, 5);
  const Array input = fill({4, 5, 3}, [&](const Indices& i) -> double& {
    return mat_at<cv::Vec3d>(colours)({i[0], i[1]})[static_cast<int>(i[2])];
  });
  check_transform({{4, 5, 3}, {0, 1}}, Sides::from_real, input,
                  read(cf::rfftn(colours, {.axes = {0, 1}})));

  // In place, a Mat may have the type of either side.
  cv::Mat volume(std::vector{2, 3, 4}, CV_32FC2);
  const cv::Mat padded(std::vector{2, 3, 8}, CV_32F, volume.data);
  const Array samples = fill({2, 3, 6}, mat_at<float>(padded));
  cf::Plan<float, c64>({.shape = {2, 3, 6}, .in_place = true}).execute(volume);
  check_transform({{2, 3, 6}}, Sides::from_real, samples, read({2, 3, 4}, mat_at<c64>(volume)));
}

TEST_CASE("a Mat's type, steps and lifetime are checked at run time") {
  const cf::Plan<c64> plan({.shape = {2, 3}});
  cv::Mat good(2, 3, CV_32FC2), out(2, 3, CV_32FC2), bytes(2, 3, CV_8UC2), empty(0, 0, CV_32FC2);
  check_refused("input holds std::complex<double>, but the plan takes std::complex<float>",
                [&] { plan.execute(cv::Mat(2, 3, CV_64FC2), out); });
  check_refused("output holds float", [&] { cf::Plan<c64>(good, cv::Mat(2, 3, CV_32F)); });
  check_refused("not float, double or int16", [&] { plan.execute(bytes, out); });
  check_refused("cv::Mat::convertTo", [&] { cf::shape_of(bytes); });
  check_refused("output has shape {0, 0}", [&] { plan.execute(good, empty); });
  check_refused("keep it in a variable", [&] { plan.execute(good, out.clone()); });
  check_refused("keep it in a variable", [&] { plan.submit(good.clone(), out).wait(); });
  check_refused("steps 12 bytes along axis 0",
                [&] { cf::transform_of(cv::Mat(2, 1, CV_32FC2, good.data, 12)); });
}
