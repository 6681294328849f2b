#include "tests/property/generators/random_query.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/strings.h"
#include "tests/property/generators/dice.h"

namespace owlpost::test {
namespace {

using Names = std::vector<std::string>;

// A variable's first letter tells what it holds: ?i an individual, ?n a number, ?w a time, ?t a
// text, ?c a class, ?p a predicate, ?g a graph, and ?r a computed result.
std::string SortOf(const std::string& variable) {
  switch (variable[1]) {
    case 'n':
    case 'r':
      return "{number}";
    case 'w':
      return "{time}";
    case 't':
      return "{text}";
    case 'c':
      return "{class}";
    case 'p':
      return "{link}";
    case 'g':
      return "{graph}";
    default:
      return "{individual}";
  }
}

// In these, $ is a variable and # a constant of its sort.
const Names kTermTests = {"$ = #",
                          "$ != #",
                          "sameTerm($, #)",
                          "$ IN (#, #, #)",
                          "$ = # || # = $",
                          "$ NOT IN (#, #)",
                          "BOUND($)",
                          "!BOUND($)",
                          "!isBlank($)",
                          "$ IN (#, {text})",
                          "STR($) = STR(#)",
                          "STR($) = {fragment}",
                          "$ IN ()",
                          "isIRI($)",
                          "$"};
const Names kOrderTests = {
    "$ < #",    "$ <= #",          "$ > #",          "$ >= #",         "# < $",
    "# >= $",   "$ >= # && $ < #", "$ = #",          "$ < # || $ > #", "$ >= # && $ <= #",
    "!($ < #)", "$ + 1 > #",       "$ = # || $ > #", "$ > NOW()",      "DATATYPE($) = DATATYPE(#)"};
const Names kTextTests = {"STRSTARTS($, {fragment})",
                          "STRSTARTS(STR($), {fragment})",
                          "STRSTARTS(LCASE($), {fragment})",
                          "STRENDS($, {fragment})",
                          "CONTAINS($, {fragment})",
                          "CONTAINS(LCASE(STR($)), {fragment})",
                          "REGEX($, {regex})",
                          "REGEX(STR($), {regex}, {flags})",
                          "REGEX(LCASE($), {regex}, {flags})",
                          "STR($) = {text}",
                          "LANG($) = 'en'",
                          "STRENDS(LCASE($), {fragment})",
                          "CONTAINS({text}, $)",
                          "CONTAINS(UCASE($), {fragment})",
                          "!CONTAINS($, {fragment})",
                          "CONTAINS($, {fragment}) && REGEX($, {regex}, 'i')",
                          "$ >= {text}"};
const Names kResults = {"$", "STRLEN(STR($))", "$ + 1", "COALESCE($, #)", "IF($ = #, 7, 1/0)", "#"};

// Sums of doubles and GROUP_CONCAT depend on the order of their values, so these avoid showing it.
const Names kAggregates = {"COUNT(*)",
                           "COUNT(DISTINCT *)",
                           "COUNT($)",
                           "COUNT(DISTINCT $)",
                           "MIN($)",
                           "MAX($)",
                           "SAMPLE($)",
                           "SUM(xsd:integer($))",
                           "AVG(STRLEN(STR($)))",
                           "STRLEN(GROUP_CONCAT(DISTINCT STR($); SEPARATOR='--'))"};

// C++ leaves the order of arguments open, so each choice is made in a statement of its own.
class TemplateWriter {
 public:
  explicit TemplateWriter(uint32_t seed) : dice_(seed) {}

  std::string Query(int depth) {
    const int roll = dice_.Below(100);
    if (roll < 80) return Select(depth, false);
    if (roll < 82) return Cat("CONSTRUCT WHERE { ", Triple(false), "}");
    const std::string where = Group(depth);
    if (roll < 90) return "ASK " + where;
    const std::string subject = AnyVariable();
    return Cat("CONSTRUCT { ", subject, " :made [ :of ", AnyVariable(), " ], {individual} } WHERE ",
               where);
  }

  std::string Web() {
    std::string text = dice_.Pick({"SELECT * { ", "SELECT * { ", "ASK { "});
    for (int n = 3 + dice_.Below(5); n > 0; --n) {
      const std::string near = End(Known(), 100);
      const std::string far = End(Named("?i", 7), 92);
      const bool inward = dice_.Chance(40);
      Append(text, inward ? far : near, " {link} ", inward ? near : far, " . ");
    }
    if (dice_.Chance(50)) text += Triple(false);
    if (dice_.Chance(30)) Append(text, "FILTER(", Condition(0), ") ");
    return text + "}";
  }

 private:
  std::string Select(int depth, bool nested) {
    Names outside = std::exchange(used_, {});
    const std::string where = Group(depth);
    const std::string values = depth > 0 && dice_.Chance(4) ? " " + Values() : "";
    const bool plain = dice_.Chance(nested ? 0 : 55);
    std::string head = "*", tail;
    if (!plain) {
      Names columns = {AnyVariable()};
      if (const std::string second = AnyVariable(); second != columns[0]) columns.push_back(second);
      head = Projection(columns, tail);
      const bool sliced = dice_.Chance(25);
      // Which of two equal rows a LIMIT keeps would decide whether a subquery's row is news.
      if (dice_.Chance(30) || (sliced && nested)) head = "DISTINCT " + head;
      if (sliced || dice_.Chance(10)) tail += OrderBy(columns);
      if (sliced) tail += dice_.Pick({" LIMIT 1", " LIMIT 2", " OFFSET 1", " LIMIT 2 OFFSET 1"});
      used_ = columns;
    }
    used_.insert(used_.end(), outside.begin(), outside.end());
    return Cat("SELECT ", head, " WHERE ", where, tail, values);
  }

  std::string Projection(Names& columns, std::string& tail) {
    const int roll = dice_.Below(100);
    if (roll < 45) return absl::StrJoin(columns, " ");
    const bool grouped = roll < 85;
    if (grouped) columns.resize(dice_.Below(2));
    if (grouped && !columns.empty()) tail = " GROUP BY " + columns[0];
    if (grouped && dice_.Chance(25)) tail += " HAVING (COUNT(*) > 1)";
    const std::string value = About(AnyVariable(), grouped ? kAggregates : kResults);
    const std::string kept = absl::StrJoin(columns, " ");
    columns.push_back(Cat("?r", results_++));
    return Cat(kept, " (", value, " AS ", columns.back(), ")");
  }

  std::string OrderBy(const Names& columns) {
    std::string text = " ORDER BY";
    for (const std::string& column : columns) {
      Append(text, dice_.Chance(40) ? " DESC(" : " ASC(", column, ") STR(", column, ") DATATYPE(",
             column, ")");
    }
    return text;
  }

  std::string Group(int depth) {
    std::string text = "{ ";
    if (depth == 0 || dice_.Chance(85)) text += Triple(depth > 0);
    if (depth == 0) {
      for (int n = dice_.Below(3); n > 0; --n) text += Triple(false);
    } else {
      for (int n = 1 + dice_.Below(2); n > 0; --n) text += Element(depth - 1);
    }
    for (int chance = 45; dice_.Chance(chance); chance = 20) {
      Append(text, "FILTER(", Condition(depth), ") ");
    }
    return text + "} ";
  }

  // A group that is small enough to match often.
  std::string Inner(int depth) {
    if (depth > 0 && dice_.Chance(60)) return Group(depth);
    std::string text = "{ " + Triple(true);
    if (dice_.Chance(25)) text += Triple(false);
    if (dice_.Chance(25)) Append(text, "FILTER(", Condition(0), ") ");
    return text + "} ";
  }

  // Like Inner(), for a group whose variables stay inside it.
  std::string Hidden(int depth) {
    const Names outside = used_;
    std::string text = Inner(depth);
    if (dice_.Chance(85)) used_ = outside;
    return text;
  }

  std::string Element(int depth) {
    switch (dice_.Below(12)) {
      case 0:
      case 1:
        return "OPTIONAL " + Inner(depth);
      case 2: {
        const std::string first = Hidden(depth);
        return Cat(first, "UNION ", Inner(depth));
      }
      case 3:
        return "MINUS " + Hidden(depth);
      case 4:
        return Bind(depth);
      case 5:
        return Values();
      case 6:
        return Cat("{ ", Select(depth, true), " } ");
      case 7:
        return Graph(depth);
      case 8:
        return Inner(depth);
      case 9:
        return Cat("FILTER ", Exists(depth), " ");
      default:
        return Triple(true);
    }
  }

  std::string Bind(int depth) {
    const std::string value = dice_.Chance(20) ? Exists(depth) : About(AnyVariable(), kResults);
    used_.push_back(Cat(dice_.Chance(50) ? "?r" : "?ir", results_++));
    return Cat("BIND(", value, " AS ", used_.back(), ") ");
  }

  std::string Values() {
    const std::string first = AnyVariable();
    const std::string second = AnyVariable();
    if (first == second || dice_.Chance(60)) {
      return About(first,
                   {"VALUES $ { # # # } ", "VALUES $ { # # # # # } ", "VALUES $ { # UNDEF } "});
    }
    const std::string a = SortOf(first), b = SortOf(second);
    return Cat("VALUES (", first, " ", second, ") { (", a, " ", b, ") (", a, " UNDEF) (", a, " ", b,
               ") } ");
  }

  std::string Graph(int depth) {
    const std::string name = dice_.Pick(
        {"<urn:owlpost:event>", "<urn:owlpost:event>", "<urn:owlpost:knowledge>", "{graph}", "?g"});
    if (name == "?g") used_.push_back(name);
    return Cat("GRAPH ", name, " ", Inner(depth));
  }

  std::string Exists(int depth) {
    const std::string keyword = dice_.Chance(60) ? "EXISTS " : "NOT EXISTS ";
    return keyword + Hidden(depth);
  }

  std::string Condition(int depth) {
    const int roll = dice_.Below(100);
    if (depth > 0 && roll < 15) {
      const std::string exists = Exists(depth - 1);
      const std::string form =
          dice_.Pick({"$ || #", "$ || #", "!$ || #", "$ && #", "!($ && #)", "IF(#, $, true)"});
      return absl::StrReplaceAll(form, {{"$", exists}, {"#", Cat("(", Condition(0), ")")}});
    }
    // Values are the more interesting, so an individual gets passed over once.
    std::string variable = AnyVariable();
    if (variable[1] == 'i') variable = AnyVariable();
    if (roll >= 90) {
      const std::string other = AnyVariable();
      return Cat(variable, dice_.Pick({" = ", " != ", " < "}), other);
    }
    const std::string sort = SortOf(variable);
    if ((sort == "{number}" || sort == "{time}") && roll < 70) return About(variable, kOrderTests);
    return About(variable, roll < (sort == "{text}" ? 70 : 25) ? kTextTests : kTermTests);
  }

  std::string Triple(bool with_paths) {
    const std::string subject = End(Known(), 92);
    const int roll = dice_.Below(100);
    if (with_paths && roll < 20) {
      const std::string path = Path(2);
      return Cat(subject, " ", path, " ", End(Named("?i", 4), 75), " . ");
    }
    if (roll < 50) {
      const std::string predicate = roll % 6 == 0 ? Named("?p", 2) : "{link}";
      const std::string object = dice_.Chance(5) ? "[]" : End(Named("?i", 4), 80);
      const bool inward = dice_.Chance(25);
      return Cat(inward ? object : subject, " ", predicate, " ", inward ? subject : object, " . ");
    }
    if (roll < 53) return Cat(subject, " a owl:Thing . ");
    if (roll < 55) return Cat(subject, " owl:sameAs ", End(Named("?i", 4), 70), " . ");
    if (roll < 57) {
      used_.push_back("?c0");
      return Cat(subject, " a ?c0 . ?c0 rdfs:subClassOf {class} . ");
    }
    if (roll < 72) return Cat(subject, " a ", End(Named("?c", 1), 25), " . ");
    if (roll < 85) return Cat(subject, " :number ", End(Named("?n", 2), 92), " . ");
    if (roll < 90) return Cat(subject, " :time ", End(Named("?w", 2), 92), " . ");
    return Cat(subject, " :text ", End(Named("?t", 2), 90), " . ");
  }

  std::string Path(int depth) {
    if (depth == 0)
      return dice_.Pick({"{link}", "{link}", "{link}", "^{link}", "!({link}|a)", "a"});
    const std::string first = Path(dice_.Below(depth));
    switch (dice_.Below(4)) {
      case 0:
        return Cat("(", first, "/", Path(dice_.Below(depth)), ")");
      case 1:
        return Cat("(", first, "|", Path(dice_.Below(depth)), ")");
      default:
        return Cat("((", first, ")", dice_.Pick({"*", "+", "+", "?"}), ")");
    }
  }

  // `variable` this often, and otherwise a constant in its place.
  std::string End(const std::string& variable, int percent) {
    if (!dice_.Chance(percent)) return SortOf(variable);
    used_.push_back(variable);
    return variable;
  }

  std::string Named(const char* stem, int count) {
    std::string variable = Cat(stem, dice_.Below(count));
    if (variable[1] == 'p') used_.push_back(variable);
    return variable;
  }

  // Mostly an individual that is in use, so that patterns connect.
  std::string Known() {
    Names individuals = used_;
    std::erase_if(individuals, [](const std::string& name) { return name[1] != 'i'; });
    return individuals.empty() || dice_.Chance(5) ? Named("?i", 2) : dice_.Pick(individuals);
  }

  std::string AnyVariable() { return used_.empty() ? "?i0" : dice_.Pick(used_); }

  std::string About(const std::string& variable, const Names& forms) {
    return absl::StrReplaceAll(dice_.Pick(forms), {{"$", variable}, {"#", SortOf(variable)}});
  }

  Dice dice_;
  Names used_;
  int results_ = 0;
};

}  // namespace

std::string RandomTemplate(uint32_t seed, int depth) { return TemplateWriter(seed).Query(depth); }

std::string RandomWebTemplate(uint32_t seed) { return TemplateWriter(seed).Web(); }

}  // namespace owlpost::test
