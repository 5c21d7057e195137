#include "tests/arrays/indexed.hpp"

namespace testing {

void for_each_index(const Indices& shape, const std::function<void(const Indices&)>& visit) {
  Index count = 1;
  for (const Index extent : shape) count *= extent;
  Indices index(shape.size());
  for (Index done = 0; done < count; ++done) {
    visit(index);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      if (++index[axis] < shape[axis]) break;
      index[axis] = 0;
    }
  }
}

Index next_sample() {
  static Index state = 1;
  state = state * 75 % 65537;
  return state % 201 - 100;
}

void check_transform(const cf::Transform& transform, Sides sides, const Array& input,
                     const Array& found) {
  const Array expected =
      reference(transform, sides == Sides::from_real, sides == Sides::to_real, input);
  CHECK(found.shape == expected.shape);
  CHECK(worst_error(transform, found, expected) <=
        error_bound(transform, std::numeric_limits<float>::epsilon()));
}

}  // namespace testing

int main(int argc, char** argv) { return testing::run_tests(argc, argv); }
