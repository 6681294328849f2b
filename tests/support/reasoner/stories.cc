#include "tests/support/reasoner/stories.h"

#include <gtest/gtest.h>

#include <map>

#include "common/base/strings.h"

namespace owlpost::test {

std::string TextOf(const Story& story, Step::Kind kind) {
  std::string text;
  for (const Step& step : story) {
    if (step.kind == kind) Append(text, step.turtle, "\n");
  }
  return text;
}

void CheckStories(int count, const std::function<Story(Dice&)>& tell,
                  const std::function<std::string(const Story&)>& find_fault) {
  static std::map<const testing::TestInfo*, uint32_t> seeds_used;
  uint32_t& seed = seeds_used[testing::UnitTest::GetInstance()->current_test_info()];
  for (; count > 0; --count) {
    Dice dice(++seed);
    Story story = tell(dice);
    if (find_fault(story).empty()) continue;
    for (size_t size = 0; std::exchange(size, story.size()) != story.size();) {
      for (size_t at = story.size(); at-- > 0;) {
        Story shorter = story;
        shorter.erase(shorter.begin() + at);
        if (!find_fault(shorter).empty()) story = std::move(shorter);
      }
    }
    constexpr const char* kLabels[] = {"add    ", "remove ", "commit", "event  "};
    std::string text;
    for (const Step& step : story) Append(text, kLabels[step.kind], step.turtle, "\n");
    FAIL() << "seed " << seed << ":\n" << text << find_fault(story);
  }
}

}  // namespace owlpost::test
