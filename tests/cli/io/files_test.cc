// Files as people save them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "cli/io/input_files.h"
#include "cli/io/query_files.h"
#include "common/rdf/formats/writer.h"
#include "common/rdf/lexical/iri.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace owlpost::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Texts = std::vector<std::string>;

struct SavedFile {
  std::string name;
  std::string content;
};

const std::string kStatement = "<s:s> <s:p> \"é\\nb\" .\n";
const std::string kTurtle = "# A note\n@prefix : <s:> .\n:s :p '''é\nb''' .\n";
const std::string kJsonLd = "{\"@id\": \"s:s\", \"s:p\": \"é\\nb\"}\n";
const std::string kRdfXml =
    "<rdf:Description xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'\n"
    "  xmlns:s='s:' rdf:about='s:s'><s:p>é\nb</s:p></rdf:Description>\n";

std::string Gzip(const std::string& content) {
  const test::TempDir folder;
  const std::string path = folder.path() + "/packed";
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, content.data(), content.size());
  gzclose(file);
  return test::ReadFile(path);
}

// The file itself, and the other ways in which it might have been saved.
std::vector<SavedFile> WaysToSave(const SavedFile& file) {
  const auto& [name, content] = file;
  const std::string crlf = absl::StrReplaceAll(content, {{"\n", "\r\n"}});
  return {file,
          {name, "\xEF\xBB\xBF" + content},
          {name, crlf},
          {name, content.substr(0, content.size() - 1)},
          {name, "\n \r\n" + content + "\n\n"},
          {absl::AsciiStrToUpper(name), content},
          {"my café #1 " + name, content},
          {name + ".gz", Gzip(content)},
          {name + ".GZ", Gzip("\xEF\xBB\xBF" + crlf)}};
}

class FilesTest : public testing::Test {
 protected:
  std::string Save(const SavedFile& file) const { return folder_.Write(file.name, file.content); }

  std::string Relative(absl::string_view text) const {
    return absl::StrReplaceAll(text, {{folder_.path() + "/", ""}});
  }

  // These give the error's message in place of what could not be read.
  std::string Knowledge(const Texts& paths, const InputFlags& flags = {}) const {
    absl::StatusOr<InputFiles> files = InputFiles::Create(flags);
    if (!files.ok()) return Relative(files.status().message());
    std::string quads;
    for (const std::string& path : paths) {
      const absl::Status status = files->ReadKnowledge(path, [&](const rdf::QuadBatch& part) {
        quads += rdf::WriteNQuads(part);
        return absl::OkStatus();
      });
      if (!status.ok()) return Relative(status.message());
    }
    return quads;
  }

  Texts Events(const Texts& paths, const InputFlags& flags = {}) const {
    InputFiles files = InputFiles::Create(flags).value();
    Texts events;
    absl::Status status = files.ReadEvents(paths, [&](const rdf::EventBatch& batch) {
      for (const rdf::EventBatch::Event& event : batch.events) {
        events.push_back(Relative(event.id) + " " +
                         rdf::WriteNTriples(batch.terms, batch.TriplesOf(event)));
      }
      return absl::OkStatus();
    });
    status.Update(files.BadEventsStatus());
    if (!status.ok()) events.push_back(Relative(status.message()));
    return events;
  }

  Texts Subscriptions(const std::string& path) const {
    Texts queries;
    const absl::Status status = ReadSubscriptions(path, "", [&](const QueryText& query) {
      queries.push_back(query.name + "=" + std::string(absl::StripAsciiWhitespace(query.text)));
      return absl::OkStatus();
    });
    if (!status.ok()) queries.push_back(Relative(status.message()));
    return queries;
  }

  test::TempDir folder_;
};

TEST_F(FilesTest, RdfReadsTheSameHoweverItWasSaved) {
  const SavedFile kFiles[] = {
      {"a.ttl", kTurtle},  {"a.n3", kTurtle},     {"a.owl", kTurtle},   {"a.rdfs", kTurtle},
      {"a.trig", kTurtle}, {"a.owl", kStatement}, {"a.nt", kStatement}, {"a.nq", kStatement},
      {"a.rdf", kRdfXml},  {"a.owl", kRdfXml},    {"a.rdfs", kRdfXml},  {"a.jsonld", kJsonLd},
      {"a.json", kJsonLd}, {"a.owl", kJsonLd},    {"a.jsonl", kJsonLd}, {"a.ndjson", kJsonLd}};
  for (const SavedFile& clean : kFiles) {
    for (const SavedFile& file : WaysToSave(clean)) {
      SCOPED_TRACE(file.name + ": " + file.content);
      const std::string path = Save(file);
      EXPECT_EQ(Knowledge({path}), kStatement);
      EXPECT_THAT(Events({path}), ElementsAre(testing::AllOf(StartsWith(file.name),
                                                             testing::EndsWith(kStatement))));
    }
  }
}

TEST_F(FilesTest, SubscriptionsAndContextsReadTheSameHoweverTheyWereSaved) {
  for (const SavedFile& file : WaysToSave({"q.rq", "ASK {\n}\n"})) {
    EXPECT_THAT(Subscriptions(Save(file)),
                ElementsAre(file.name.substr(0, file.name.find('.')) + "=ASK {\n}"));
  }
  for (const char* name : {"s.jsonl", "s.ndjson", "s.txt"}) {
    for (const SavedFile& file : WaysToSave(
             {name,
              "{\"name\": \"a\", \"query\": \"A\"}\n\n{\"query\": \"B\", \"name\": \"b\"}\n"})) {
      EXPECT_THAT(Subscriptions(Save(file)), ElementsAre("a=A", "b=B")) << file.name;
    }
  }
  const std::string plain = Save({"plain.json", R"({"@id": "s:s", "p": "é\nb"})"});
  const std::string linked =
      Save({"linked.json", R"({"@context": "s:c?v=1", "@id": "s:s", "p": "é\nb"})"});
  for (const SavedFile& file : WaysToSave({"c.jsonld", "{\"@context\":\n{\"p\": \"s:p\"}}\n"})) {
    EXPECT_EQ(Knowledge({plain}, {.contexts = {Save(file)}}), kStatement);
    EXPECT_EQ(Knowledge({linked}, {.contexts = {"s:c?v=1=" + Save(file)}}), kStatement);
  }
}

TEST_F(FilesTest, NamesTheFileAndTheCauseWhereItIsWrongOrAmbiguous) {
  const std::string packed = Gzip(kTurtle);
  const std::pair<SavedFile, const char*> kCases[] = {
      {{"a.ttl", "\n<s:s> x:p 1 ."}, "a.ttl: line 2, column 7: unknown prefix 'x:'"},
      {{"a.txt", kTurtle}, "a.txt: its name does not tell its format; add --format"},
      {{"a.ttl", kRdfXml}, "a.ttl: line 1, column 1: this is XML"},
      {{"a.ttl", kJsonLd}, "a.ttl: line 1, column 1: this is JSON"},
      {{"a.nt", kTurtle}, "a.nt: line 2, column 1: prefixes are Turtle"},
      {{"a.ttl", "<s:g> { <s:s> <s:p> 1 }"}, "a.ttl: line 1, column 7: braces are TriG"},
      {{"a.json", kJsonLd + kJsonLd}, "a.json: line 2, column 1: more follows the JSON value"},
      {{"a.owl", "Prefix(:=<s:>)"}, "a.owl: it is OWL functional syntax"},
      {{"a.owl", "<Ontology xmlns='s:'><Prefix name=''/>"}, "a.owl: it is OWL/XML"},
      {{"a.owl", "<Ontology xmlns='s:'><Declaration>"}, "a.owl: it is OWL/XML"},
      {{"a.nt", "\xFF\xFE<"}, "a.nt: line 1, column 1: the text is UTF-16; save it as UTF-8"},
      {{"a.ttl.gz", packed.substr(0, packed.size() - 9)}, "a.ttl.gz: the gzip data is cut off"},
  };
  for (const auto& [file, error] : kCases) EXPECT_THAT(Knowledge({Save(file)}), StartsWith(error));
  EXPECT_THAT(Knowledge({folder_.path() + "/no.ttl"}), StartsWith("no.ttl: cannot read it: No"));
  EXPECT_THAT(Knowledge({folder_.path()}), HasSubstr("it is a folder"));
  EXPECT_THAT(Knowledge({}, {.format = "csv"}), StartsWith("--format: unknown format 'csv'"));
  EXPECT_THAT(Knowledge({}, {.base = "here"}), StartsWith("--base: the IRI <here> is relative"));
  EXPECT_THAT(Knowledge({}, {.contexts = {Save({"c.jsonld", "{\"@context\": {"})}}),
              testing::AllOf(StartsWith("c.jsonld: "), HasSubstr("the JSON ends too soon")));
}

TEST_F(FilesTest, TheBaseIsTheFilesOwnIriUnlessOneIsGiven) {
  const std::string path = Save({"é b.ttl", "<> <s:p> <o> ."});
  const std::string folder = rdf::FileIri(folder_.path());
  EXPECT_EQ(Knowledge({path}), "<" + folder + "/%C3%A9%20b.ttl> <s:p> <" + folder + "/o> .\n");
  EXPECT_EQ(Knowledge({path}, {.base = "s:/a/b"}), "<s:/a/b> <s:p> <s:/a/o> .\n");
}

TEST_F(FilesTest, FilesOfKnowledgeShareNoBlankNode) {
  const std::string path = Save({"a.nt", "_:r <s:p> _:r ."});
  EXPECT_EQ(Knowledge({path, path}), "_:k1_r <s:p> _:k1_r .\n_:k2_r <s:p> _:k2_r .\n");
}

TEST_F(FilesTest, EventsKeepTheOrderOfTheirFilesAndABadOneFailsAlone) {
  EXPECT_THAT(
      Events({Save({"a.ttl", kTurtle}), Save({"b.nq", "<s:s> <s:p> <s:o> <e:1> ."}),
              Save({"c.jsonl", "\n" + kJsonLd}), Save({"empty.ttl", ""}), Save({"empty.jsonl", ""}),
              Save({"bad.ttl", "<s:s>"}), Save({"d.nt", ""})}),
      ElementsAre("a.ttl " + kStatement, "e:1 <s:s> <s:p> <s:o> .\n", "c.jsonl:2 " + kStatement,
                  "empty.ttl ", "d.nt ", "1 bad event was left out"));
  EXPECT_THAT(Events({Save({"bad.ttl", "<s:s>"})}), ElementsAre(StartsWith("bad.ttl: line 1")));
}

TEST_F(FilesTest, BadLinesAndDroppedKeysAreReportedOnStandardError) {
  const std::string line = "{\"@id\": \"s:s\", \"s:p\": \"é\\nb\", \"colour\": 1}\n";
  testing::internal::CaptureStderr();
  const Texts events = Events({Save({"a.jsonl", line + "{,}\n" + line})});
  EXPECT_EQ(Relative(testing::internal::GetCapturedStderr()),
            "owlpost: a.jsonl: warning: the key \"colour\" is dropped: the context does not "
            "define it\nowlpost: a.jsonl: line 2, column 2: expected a key in double quotes\n");
  EXPECT_THAT(events, ElementsAre("a.jsonl:1 " + kStatement, "a.jsonl:3 " + kStatement,
                                  "1 bad event was left out"));
}

TEST_F(FilesTest, AnEmptyFileGetsAWarning) {
  for (const std::string name : {"a.ttl", "a.nq", "a.jsonl"}) {
    const std::string warning = "owlpost: " + name + ": warning: the file is empty\n";
    testing::internal::CaptureStderr();
    EXPECT_EQ(Knowledge({Save({name, ""})}), "");
    EXPECT_EQ(Events({Save({name, ""})}).size(), name == "a.ttl" ? 1 : 0);
    EXPECT_EQ(Relative(testing::internal::GetCapturedStderr()), warning + warning);
  }
}

TEST_F(FilesTest, StandardInputIsAStream) {
  const std::string quads =
      "<s:s> <s:p> <s:o> <e:1> .\n" + kStatement + "<s:s> <s:p> <s:o> <e:1> .";
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_EQ(write(ends[1], quads.data(), quads.size()), std::ssize(quads));
  close(ends[1]);
  const int original = dup(STDIN_FILENO);
  dup2(ends[0], STDIN_FILENO);
  EXPECT_THAT(Events({"-"}, {.format = "nquads"}),
              ElementsAre(StartsWith("e:1 "), "- " + kStatement, StartsWith("e:1 ")));
  dup2(original, STDIN_FILENO);
  close(original);
  close(ends[0]);
}

TEST_F(FilesTest, AFolderGivesItsQueriesByName) {
  EXPECT_THAT(Subscriptions(folder_.path()), ElementsAre(HasSubstr("it holds no subscription")));
  for (const char* name : {"b.RQ", "a.rq", "._a.rq", "a.rq~", "notes.txt"}) Save({name, "Q"});
  EXPECT_THAT(Subscriptions(folder_.path()), ElementsAre("a=Q", "b=Q"));
}

TEST_F(FilesTest, SaysWhichLineOfSubscriptionsIsWrong) {
  const std::string line = "{\"name\": \"a\", \"query\": \"A\"}\n";
  EXPECT_THAT(Subscriptions(Save({"s.jsonl", line + line})),
              ElementsAre("a=A", "s.jsonl: line 2 (a): an earlier subscription has the same name"));
  EXPECT_THAT(Subscriptions(Save({"s.jsonl", "\n{\"name\": \"a\"}"})),
              ElementsAre(StartsWith("s.jsonl: line 2, column 1: it has no text under \"query\"")));
}

}  // namespace
}  // namespace owlpost::cli
