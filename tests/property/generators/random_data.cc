#include "tests/property/generators/random_data.h"

#include <map>
#include <vector>

#include "common/base/strings.h"

namespace owlpost::test {
namespace {

// clang-format off
const std::map<std::string, std::vector<std::string>, std::less<>> kSorts = {
    {"individual", {":i0", ":i1", ":i2", ":i3", ":i4", ":i5"}},
    {"class", {":C0", ":C1", ":C2", ":C3"}},
    {"link", {":p0", ":p0", ":p1", ":p1", ":p2", ":p3"}},
    {"graph", {":g0", ":g1"}},
    {"number", {"7", "007", "7.0", "7e0", "'7'^^xsd:byte", "8", "-3", "0", "-0.0e0", "0.1", "0.1e0",
                "'0.1'^^xsd:float", "0.10000000000000000001", "9007199254740992",
                "9007199254740993", "9007199254740992e0", "16777217", "'16777216'^^xsd:float",
                "1e300", "'INF'^^xsd:double", "'-INF'^^xsd:float", "'NaN'^^xsd:double",
                "'x'^^xsd:integer", "1", "true", "'1'^^xsd:boolean"}},
    {"time", {"'2031-06-01T23:00:00+09:00'^^xsd:dateTime", "'2031-06-01T14:00:00Z'^^xsd:dateTime",
              "'2031-06-01T15:00:00Z'^^xsd:dateTimeStamp", "'2031-06-01T14:00:00'^^xsd:dateTime",
              "'2031-06-01T14:00:00.000000001Z'^^xsd:dateTime",
              "'2031-06-02T24:00:00'^^xsd:dateTime", "'2031-06-03T00:00:00'^^xsd:dateTime",
              "'2031-06-01'^^xsd:date", "'2031-06-02+14:00'^^xsd:date", "'P1M'^^xsd:duration",
              "'P30D'^^xsd:duration", "'PT720H'^^xsd:dayTimeDuration", "'P32D'^^xsd:duration"}},
    {"text", {"'oak'", "'Oak'", "'OA\u212A'", "'oak'@en", "'oak'@EN", "'oak'^^:Wood", "''",
              "'oak tree'", "'cork oak'", "'elm'", "'Élan'", "'élan'@fr", "'İk'", "'a\u017Fh'",
              "'ash'", "'7'"}},
    {"fragment", {"'oak'", "'oa'", "'O'", "'k'", "''", "'oak t'", "'ak'@en", "'lan'", "'é'", "'É'",
                  "'ash'", "'i'", "'7'", "'http://example.org/i'", "'/i1'",
                  "'http://example.org/i1'"}},
    {"regex", {"'oak'", "'^oak$'", "'ash|elm'", "'(cork )?oak'", "'o.k'", "'élan'", "'as+h'", "'k$'",
               "'^\\\\w{3}$'", "'[Oo]ak'", "'i[0-2]'", "'x*'"}},
    {"flags", {"''", "'i'", "'i'", "'x'", "'q'"}},
};
// clang-format on

}  // namespace

std::string FillIn(std::string_view form, Dice& dice) {
  std::string text;
  while (!form.empty()) {
    const size_t close = form.find('}');
    const auto sort = form.front() == '{' ? kSorts.find(form.substr(1, close - 1)) : kSorts.end();
    if (sort == kSorts.end()) {
      text += form.front();
    } else {
      text += dice.Pick(sort->second);
    }
    form.remove_prefix(sort == kSorts.end() ? 1 : close + 1);
  }
  return text;
}

std::string RandomAssertion(Dice& dice) {
  const auto node = [&] { return dice.Chance(88) ? "{individual}" : "_:b"; };
  const std::string subject = node();
  const int roll = dice.Below(100);
  if (roll < 40) return FillIn(Cat(subject, " {link} ", node(), " ."), dice);
  if (roll < 60) return FillIn(Cat(subject, " a {class} ."), dice);
  if (roll < 62) return FillIn(Cat(subject, " owl:sameAs {individual} ."), dice);
  if (roll < 64) return FillIn(Cat(subject, " :number {text} ."), dice);
  if (roll < 65) return FillIn(Cat(subject, " :p2 {number} ."), dice);
  const std::string sort = dice.Pick({"number", "number", "time", "text", "text"});
  return FillIn(Cat(subject, " :", sort, " {", sort, "} ."), dice);
}

std::string RandomEventStatement(Dice& dice) {
  if (dice.Chance(92)) return RandomAssertion(dice);
  return FillIn(dice.Pick({":new {link} {individual} .", "{individual} {link} :new .",
                           "{individual} :other {individual} .", "{individual} a :Other .",
                           "{individual} :number 7.50 .", "{individual} :text 'OAK-ash-oak' .",
                           "{class} rdfs:subClassOf {class} ."}),
                dice);
}

std::string RandomHub(Dice& dice) {
  const std::string hub = FillIn("{individual}", dice);
  const std::string link = FillIn(" {link} ", dice);
  const bool inward = dice.Chance(50);
  const std::string more =
      dice.Pick({" :number {number}", " :text {text}", " a {class}", " {link} {individual}"});
  std::string text;
  for (int n = 0; n < 40; ++n) {
    const std::string spoke = Cat(":s", n);
    Append(text, inward ? spoke : hub, link, inward ? hub : spoke, " . ", spoke, more, " . ");
  }
  return FillIn(text, dice);
}

std::string RandomAxiom(Dice& dice) {
  return FillIn(
      dice.Pick({
          "{class} rdfs:subClassOf {class} .",
          "{class} rdfs:subClassOf {class} .",
          "{link} rdfs:subPropertyOf {link} .",
          "{link} rdfs:domain {class} .",
          "{link} rdfs:range {class} .",
          ":number rdfs:domain {class} .",
          "{link} owl:inverseOf {link} .",
          "{link} a owl:TransitiveProperty .",
          "{link} a owl:SymmetricProperty .",
          ":p3 a owl:FunctionalProperty .",
          ":p3 owl:propertyChainAxiom ({link} {link}) .",
          "[owl:onProperty {link}; owl:someValuesFrom {class}] rdfs:subClassOf {class} .",
          "{class} rdfs:subClassOf [owl:onProperty {link}; owl:allValuesFrom {class}] .",
          "{class} owl:equivalentClass [owl:onProperty {link}; owl:hasValue {individual}] .",
          "[owl:onProperty :number; owl:hasValue 7] rdfs:subClassOf {class} .",
          "[owl:intersectionOf ({class} {class})] rdfs:subClassOf {class} .",
      }),
      dice);
}

}  // namespace owlpost::test
