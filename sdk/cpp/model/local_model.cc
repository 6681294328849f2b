#include "sdk/cpp/model/local_model.h"

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/evaluate/evaluator.h"
#include "common/sparql/parse/parser.h"
#include "common/sparql/results/results.h"
#include "sdk/cpp/model/conversions.h"
#include "sdk/cpp/model/internal/copy_file.h"
#include "sdk/cpp/model/internal/follower.h"
#include "sdk/cpp/model/listeners.h"

namespace owlpost::client {
namespace {

QueryResult ResultOf(const sparql::Plan& plan, const sparql::Answer& answer,
                     const rdf::TermScope& terms) {
  notification::Result all = {.form = notification::Form::kConstruct, .rows = answer.table.rows};
  if (plan.form == sparql::QueryForm::kAsk) all.form = notification::Form::kAsk;
  sparql::ResultRows rows;
  if (plan.form == sparql::QueryForm::kSelect) {
    all.form = notification::Form::kSelect;
    rows = sparql::ResolveRows(plan, answer.table, terms);
  }
  const std::vector<std::string_view> variables(rows.names.begin(), rows.names.end());
  std::vector<rdf::Term> graph;
  for (const auto& [s, p, o] : answer.graph)
    graph.insert(graph.end(), {terms[s], terms[p], terms[o]});
  all.variables = variables;
  all.cells = rows.cells;
  all.graph = graph;
  QueryResult result;
  AddToResult(all, result);
  return result;
}

}  // namespace

class LocalModel::State {
 public:
  // Called on the follower's thread. The file comes last, so that a change which a crash kept from
  // the listeners is announced by the next run.
  absl::Status Take(const TrackedUpdate& update, const Bookmark& bookmark) {
    std::unique_lock turn(listeners->turn());
    ASSIGN_OR_RETURN(Replica::Step step, replica.Apply(update));
    {
      const std::lock_guard lock(mutex);
      tracking::Apply(update.edit, trackers);
    }
    listeners->Announce(ToChange(update, step.terms, std::move(step.change)));
    if (file == nullptr) return absl::OkStatus();
    const absl::Status saved = file->Save(update, bookmark, replica);
    const std::lock_guard lock(mutex);
    file_status = saved;
    return absl::OkStatus();
  }

  const std::shared_ptr<Listeners> listeners = std::make_shared<Listeners>();
  Listening first_listener;
  Replica replica;  // Changed in the listeners' turn.
  std::unique_ptr<CopyFile> file;

  std::mutex mutex;
  Trackers trackers;
  absl::Status file_status;

  std::unique_ptr<Follower> follower;
};

LocalModel::LocalModel(Client client)
    : Model(std::move(client)), state_(std::make_unique<State>()) {}

// A listener may be using the rest of the state.
LocalModel::~LocalModel() {
  if (state_->follower != nullptr) state_->follower->Stop();
}

absl::StatusOr<std::unique_ptr<LocalModel>> LocalModel::Open(Client client,
                                                             LocalModelOptions options) {
  std::unique_ptr<LocalModel> model(new LocalModel(std::move(client)));
  State& state = *model->state_;
  Bookmark bookmark;
  if (!options.file.empty()) {
    ASSIGN_OR_RETURN(state.file, CopyFile::Open(options.file, state.replica, bookmark));
  }
  if (options.listener) state.first_listener = state.listeners->Add(std::move(options.listener));
  state.trackers = bookmark.trackers;
  tracking::TrackerEdit edit;
  if (options.trackers && *options.trackers != bookmark.trackers) {
    edit.put = *std::move(options.trackers);
    for (const auto& [name, tracker] : bookmark.trackers) {
      if (!edit.put.contains(name)) edit.remove.push_back(name);
    }
  }
  state.follower = std::make_unique<Follower>(model->client(), std::move(bookmark),
                                              std::bind_front(&State::Take, &state));
  RETURN_IF_ERROR(model->EditTrackers(std::move(edit)));
  RETURN_IF_ERROR(state.follower->WaitFor(0, absl::InfiniteDuration(), /*connected=*/true));
  RETURN_IF_ERROR(model->status());
  return model;
}

absl::StatusOr<Statements> LocalModel::Find(const Pattern& pattern) const {
  const std::shared_ptr<const Replica::View> view = state_->replica.view();
  bool unknown = false;
  const auto id_of = [&](const Term& term) {
    const rdf::TermId id = term.empty() ? rdf::kNoTerm : view->terms->Find(term);
    unknown |= id == rdf::kNoTerm && !term.empty();
    return id;
  };
  const rdf::Triple triple = {id_of(pattern.subject), id_of(pattern.predicate),
                              id_of(pattern.object)};
  const auto graph = pattern.graph ? std::optional(id_of(*pattern.graph)) : std::nullopt;
  if (unknown || graph == tracking::kInferredGraph) return Statements();
  return Statements(view->terms, view->Find(triple, graph));
}

absl::StatusOr<QueryResult> LocalModel::RunQuery(const std::string& text,
                                                 absl::Duration timeout) const {
  ASSIGN_OR_RETURN(const sparql::Query query, sparql::ParseQuery(text));
  const std::shared_ptr<const Replica::View> view = state_->replica.view();
  rdf::TermScope terms(*view->terms);
  std::vector<rdf::TermId> constants;
  constants.reserve(query.constants.size());
  for (const rdf::Term constant : query.constants) constants.push_back(terms.Intern(constant));
  const rdf::EventGraph no_event;
  const rdf::World dataset(view->knowledge, no_event, terms);
  const absl::Time now = absl::Now();
  sparql::Budget budget;
  budget.StopWhen([deadline = now + timeout] { return absl::Now() > deadline; });
  sparql::Answer answer;
  sparql::Evaluator().Run({&query.plan, constants.data(), &dataset, &terms, now, &budget}, answer);
  if (budget.exhausted()) {
    return absl::DeadlineExceededError(
        Cat("the query ran for over ", absl::FormatDuration(timeout)));
  }
  QueryResult result = ResultOf(query.plan, answer, terms);
  result.revision = view->knowledge.revision;
  return result;
}

absl::StatusOr<Listening> LocalModel::Listen(ChangeListener listener) {
  return state_->listeners->Add(std::move(listener));
}

absl::Status LocalModel::Track(const std::string& name, Tracker tracker) {
  tracking::TrackerEdit edit;
  edit.put[name] = std::move(tracker);
  return EditTrackers(std::move(edit));
}

absl::Status LocalModel::Untrack(const std::string& name) {
  return EditTrackers({.remove = {name}});
}

absl::Status LocalModel::EditTrackers(tracking::TrackerEdit edit) {
  return state_->follower->Edit(std::move(edit), /*wait=*/!state_->listeners->is_calling());
}

Trackers LocalModel::trackers() const {
  const std::lock_guard lock(state_->mutex);
  return state_->trackers;
}

absl::Status LocalModel::AddTransient(std::vector<Statement> statements) {
  return ApplyTransient({.add = std::move(statements)});
}

absl::Status LocalModel::RemoveTransient(std::vector<Statement> statements) {
  return ApplyTransient({.remove = std::move(statements)});
}

absl::Status LocalModel::ApplyTransient(const Patch& patch) {
  ASSIGN_OR_RETURN(const rdf::QuadBatch remove, ToBatch(patch.remove));
  ASSIGN_OR_RETURN(const rdf::QuadBatch add, ToBatch(patch.add));
  const std::lock_guard turn(state_->listeners->turn());
  ASSIGN_OR_RETURN(Replica::Step step, state_->replica.ApplyTransient(remove, add));
  state_->listeners->Announce({.cause = Change::Cause::kTransient,
                               .revision = revision(),
                               .removed = {step.terms, std::move(step.change.removed)},
                               .added = {step.terms, std::move(step.change.added)}});
  return absl::OkStatus();
}

absl::Status LocalModel::WaitForRevision(uint64_t wanted, absl::Duration timeout) const {
  if (!state_->listeners->is_calling()) {
    return state_->follower->WaitFor(wanted, timeout, /*connected=*/false);
  }
  if (wanted <= revision()) return absl::OkStatus();
  return absl::FailedPreconditionError("a listener cannot wait: the model stands still for it");
}

// The transaction has been made, so losing the server now is no failure of it. A model that is not
// connected may be at a higher revision of a store that has since been replaced.
void LocalModel::CatchUpWith(uint64_t revision) {
  if (state_->listeners->is_calling()) return;
  state_->follower->WaitFor(revision, absl::InfiniteDuration(), /*connected=*/true).IgnoreError();
}

uint64_t LocalModel::revision() const { return state_->replica.view()->knowledge.revision; }
size_t LocalModel::size() const { return state_->replica.view()->knowledge.stated.size(); }
bool LocalModel::connected() const { return state_->follower->connected(); }

absl::Status LocalModel::status() const {
  absl::Status status = state_->follower->status();
  const std::lock_guard lock(state_->mutex);
  status.Update(state_->file_status);
  return status;
}

}  // namespace owlpost::client
