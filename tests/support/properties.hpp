#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace twinkern::test {

/// Draws any number from 0 to `limit - 1`, even while RapidCheck's size is still small.
inline int below(int limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

/// The seed is fixed, so that CI sees the same cases every time.
template <class Property>
void expect_property(const Property& property) {
  rc::detail::TestParams settings;
  settings.seed = 20261225;
  settings.maxSuccess = 1000;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), settings);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace twinkern::test
