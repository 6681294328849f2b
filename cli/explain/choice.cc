#include "cli/explain/choice.h"

#include <optional>

#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::cli {
namespace {

// Goes through the names in a file, looking for one.
template <typename T>
class Chooser {
 public:
  Chooser(const std::string& path, const std::string& wanted, const char* noun, const char* flag)
      : path_(path), wanted_(wanted), noun_(noun), flag_(flag) {}

  // An error ends the reading, as soon as the outcome is known.
  absl::Status Offer(const std::string& name, bool is_wanted, absl::FunctionRef<T()> take) {
    if (names_.size() <= kMostListed)
      names_.push_back(names_.size() < kMostListed ? rdf::Excerpt(name) : "...");
    if (is_wanted || (wanted_.empty() && names_.size() == 1)) chosen_ = take();
    stopped_ = is_wanted || (wanted_.empty() && names_.size() > kMostListed);
    return stopped_ ? absl::CancelledError() : absl::OkStatus();
  }

  absl::StatusOr<T> Finish(const absl::Status& read) && {
    if (!stopped_) RETURN_IF_ERROR(read);
    if (chosen_ && (!wanted_.empty() || names_.size() == 1)) return *std::move(chosen_);
    if (names_.empty()) return InvalidArgument(path_, ": it has no ", noun_);
    const std::string names = absl::StrJoin(names_, ", ");
    if (wanted_.empty()) {
      return InvalidArgument(path_, ": it has more than one ", noun_, "; choose with ", flag_,
                             " among ", names);
    }
    return InvalidArgument(path_, ": it has no ", noun_, " '", rdf::Excerpt(wanted_), "'; it has ",
                           names);
  }

 private:
  static constexpr size_t kMostListed = 8;

  const std::string& path_;
  const std::string& wanted_;
  const char* const noun_;
  const char* const flag_;
  std::vector<std::string> names_;
  std::optional<T> chosen_;
  bool stopped_ = false;
};

}  // namespace

absl::StatusOr<QueryText> ChooseSubscription(const std::string& path, const std::string& name,
                                             const std::string& base) {
  Chooser<QueryText> chooser(path, name, "subscription", "--name");
  const absl::Status read = ReadSubscriptions(path, base, [&](QueryText& text) {
    return chooser.Offer(text.name, text.name == name, [&] { return text; });
  });
  return std::move(chooser).Finish(read);
}

absl::StatusOr<ChosenEvent> ChooseEvent(InputFiles& files, const std::string& path,
                                        const std::string& id) {
  Chooser<ChosenEvent> chooser(path, id, "event", "--event");
  const std::string line = Cat(path, ":", id);
  const absl::Status read = files.ReadEachEvent(
      path, [&](rdf::EventBatch& batch, const std::vector<std::string>& warnings) {
        const std::string name = batch.events[0].id;
        return chooser.Offer(name, name == id || name == line,
                             [&] { return ChosenEvent{std::move(batch), warnings}; });
      });
  return std::move(chooser).Finish(read);
}

}  // namespace owlpost::cli
