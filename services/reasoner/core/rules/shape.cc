#include "services/reasoner/core/rules/shape.h"

#include <algorithm>
#include <bitset>
#include <string>

#include "absl/strings/str_split.h"
#include "common/base/status.h"

namespace owlpost::reasoner {
namespace {

using Slots = std::bitset<std::tuple_size_v<Frame>>;

class ShapeParser {
 public:
  explicit ShapeParser(uint8_t parameters) : first_variable_(kFirstParameterSlot + parameters) {}

  Atom Parse(absl::string_view text) {
    static constexpr std::pair<const char*, Atom::Op> kTests[] = {
        {"same", Atom::kSameValue},     {"in", Atom::kInRange},
        {"outside", Atom::kOutOfRange}, {"differ", Atom::kDiffer},
        {"resource", Atom::kResource},  {"named", Atom::kNamed},
        {"anonymous", Atom::kAnonymous}};
    const std::vector<std::string> words = absl::StrSplit(text, ' ', absl::SkipEmpty());
    for (const auto& [name, op] : kTests) {
      if (words[0] == name) return {.op = op, .s = SlotOf(words[1]), .o = SlotOf(words.back())};
    }
    CHECK_INVARIANT(words.size() == 3);
    return {.s = SlotOf(words[0]), .p = SlotOf(words[1]), .o = SlotOf(words[2])};
  }

 private:
  uint8_t SlotOf(const std::string& word) {
    if (word == "a") return kTypeSlot;
    if (word == "=") return kSameAsSlot;
    if (word[0] == '$') return kFirstParameterSlot + std::stoi(word.substr(1));
    const size_t number = std::ranges::find(variables_, word) - variables_.begin();
    if (number == variables_.size()) variables_.push_back(word);
    CHECK_INVARIANT(first_variable_ + number < Slots().size());
    return first_variable_ + number;
  }

  const size_t first_variable_;
  std::vector<std::string> variables_;
};

// The kinds of step, from the one to take first.
enum Rank { kTest, kProbe, kValueToProbe, kObjects, kValueToSearch, kSubjects, kMembers, kNotYet };

std::pair<Rank, Atom> AsStep(Atom atom, const Slots& bound, const std::vector<Atom>& rest) {
  if (bound[atom.s] && bound[atom.o]) return {atom.op == Atom::kTriple ? kProbe : kTest, atom};
  if ((!bound[atom.s] && !bound[atom.o]) || atom.op > Atom::kSameValue) return {kNotYet, atom};
  if (atom.op == Atom::kTriple) {
    atom.op = bound[atom.s] ? Atom::kEachObject : Atom::kEachSubject;
    return {bound[atom.s] ? kObjects : atom.p == kTypeSlot ? kMembers : kSubjects, atom};
  }
  if (!bound[atom.s]) std::swap(atom.s, atom.o);
  atom.op = Atom::kEachValue;
  const bool leads_to_search = std::ranges::any_of(rest, [&](const Atom& next) {
    return next.op == Atom::kTriple && next.o == atom.o && !bound[next.s];
  });
  return {leads_to_search ? kValueToSearch : kValueToProbe, atom};
}

void Extend(Plan& plan, std::vector<Atom> rest, Slots bound);

void TakeStep(Plan& plan, size_t at, std::vector<Atom> rest, Slots bound) {
  const Atom step = AsStep(rest[at], bound, rest).second;
  plan.steps.push_back(step);
  rest.erase(rest.begin() + at);
  bound.set(step.s).set(step.o);
  // A value is looked up at once, which is what Plan::branches relies on.
  const auto user = std::ranges::find_if(
      rest, [&](const Atom& next) { return next.op == Atom::kTriple && next.o == step.o; });
  if (step.op == Atom::kEachValue && user != rest.end()) {
    return TakeStep(plan, user - rest.begin(), rest, bound);
  }
  Extend(plan, std::move(rest), bound);
}

void Extend(Plan& plan, std::vector<Atom> rest, Slots bound) {
  if (rest.empty()) return;
  std::vector<Rank> ranks(rest.size());
  std::ranges::transform(rest, ranks.begin(),
                         [&](Atom atom) { return AsStep(atom, bound, rest).first; });
  const auto best = std::ranges::min_element(ranks);
  CHECK_INVARIANT(*best != kNotYet);
  if (*best != kValueToSearch || std::ranges::count(ranks, kValueToSearch) == 1) {
    return TakeStep(plan, best - ranks.begin(), std::move(rest), bound);
  }
  for (size_t at = 0; at < rest.size(); ++at) {
    if (ranks[at] == kValueToSearch) TakeStep(plan.branches.emplace_back(), at, rest, bound);
  }
}

Entry MakeEntry(const Shape& shape, const Atom& atom, std::vector<Atom> rest) {
  Entry entry{
      .atom = atom,
      .tests_subject = !shape.IsVariable(atom.s),
      .tests_object = atom.o == atom.s || (!shape.IsVariable(atom.o) && atom.p != kTypeSlot)};
  entry.searches =
      std::ranges::any_of(rest, [](const Atom& other) { return other.op == Atom::kTriple; });
  Slots bound;
  for (uint8_t slot = 0; !shape.IsVariable(slot); ++slot) bound.set(slot);
  Extend(entry.plan, std::move(rest), bound.set(atom.s).set(atom.o));
  return entry;
}

}  // namespace

Shape::Shape(std::string_view text) {
  while (text.find(Cat("$", parameters)) != std::string_view::npos) ++parameters;
  ShapeParser parser(parameters);
  const std::pair<absl::string_view, absl::string_view> sides =
      absl::StrSplit(ToAbsl(text), " <- ");
  if (sides.first != "false") head = parser.Parse(sides.first);
  for (const absl::string_view atom : absl::StrSplit(sides.second, absl::ByAnyChar(",;"))) {
    body.push_back(parser.Parse(atom));
  }
  const absl::string_view unmirrored = sides.second.substr(0, sides.second.find(';'));
  for (int at = 0; at <= std::ranges::count(unmirrored, ','); ++at) {
    if (body[at].op != Atom::kTriple) continue;
    std::vector<Atom> rest = body;
    rest.erase(rest.begin() + at);
    from_premise.push_back(MakeEntry(*this, body[at], std::move(rest)));
  }
  if (head) from_head = MakeEntry(*this, *head, body);
}

}  // namespace owlpost::reasoner
