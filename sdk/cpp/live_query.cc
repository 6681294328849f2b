#include "sdk/cpp/live_query.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "absl/time/clock.h"
#include "common/live/rows.h"
#include "owlpost/v1/live_query.pb.h"
#include "sdk/cpp/client.h"
#include "sdk/cpp/internal/calls.h"
#include "sdk/cpp/internal/reconnecting_call.h"

namespace owlpost::client {
namespace {

LiveQuery::Change SpellOut(uint64_t revision, const live::RowBag& bag) {
  LiveQuery::Change change = {revision};
  for (const auto& [cells, count] : bag) {
    LiveQuery::Row row;
    for (std::string_view rest = cells; !rest.empty();) row.emplace_back(live::TakeCell(rest));
    std::vector<LiveQuery::Row>& rows = count > 0 ? change.added : change.removed;
    rows.insert(rows.end(), std::abs(count) - 1, row);
    rows.push_back(std::move(row));
  }
  return change;
}

absl::Status MalformedRows() { return absl::InternalError("the server sent malformed rows"); }

}  // namespace

class LiveQuery::State {
 public:
  State(std::shared_ptr<const Connection> connection, const v1::WatchRequest& request)
      : call_(std::move(connection), "/owlpost.v1.LiveQueryService/Watch",
              [this, bytes = request.SerializeAsString()](ByteStream& stream) {
                arriving_ = {};
                whole_ = false;
                stream.Write(bytes);
                stream.EndWrites();
              }) {}

  // Returns whether a snapshot or a change has arrived whole.
  absl::StatusOr<bool> Receive(absl::Time deadline) {
    for (std::string bytes; !whole_;) {
      ASSIGN_OR_RETURN(const bool received, call_.Read(deadline, bytes));
      if (!received) return false;
      if (const absl::Status status = TakePart(bytes); !status.ok()) return call_.Lose(status);
    }
    return true;
  }

  absl::StatusOr<std::optional<Change>> Next(absl::Time deadline) {
    ASSIGN_OR_RETURN(const bool whole, Receive(deadline));
    if (!whole) return std::nullopt;
    whole_ = false;
    live::RowBag change = std::exchange(arriving_, {});
    revision_ = part_.revision();
    const bool first = !std::exchange(begun_, true);
    if (first) {
      rows_ = std::move(change);
      return SpellOut(revision_, rows_);
    }
    if (part_.snapshot()) change.AddAll(rows_, -1);
    if (change.empty()) return std::nullopt;
    rows_.AddAll(change);
    return SpellOut(revision_, change);
  }

 private:
  friend class LiveQuery;

  absl::Status TakePart(const std::string& bytes) {
    if (!part_.ParseFromString(bytes)) return MalformedRows();
    if (!begun_) variables_.assign(part_.variables().begin(), part_.variables().end());
    RETURN_IF_ERROR(TakeRows(part_.added(), 1));
    RETURN_IF_ERROR(TakeRows(part_.removed(), -1));
    whole_ = part_.last();
    if (whole_) call_.set_established(true);
    return absl::OkStatus();
  }

  absl::Status TakeRows(const v1::WatchResponse::Rows& rows, int sign) {
    if (rows.count() * variables_.size() != static_cast<size_t>(rows.cells_size())) {
      return MalformedRows();
    }
    live::Row row;
    auto cell = rows.cells().begin();
    for (uint32_t n = 0; n < rows.count(); ++n) {
      row.clear();
      for (size_t column = 0; column < variables_.size(); ++column, ++cell) {
        if (!cell->empty() && !rdf::Term::IsWellFormed(*cell)) return MalformedRows();
        live::AppendCell(rdf::Term::FromBytes(*cell), row);
      }
      arriving_.Add(row, sign);
    }
    return absl::OkStatus();
  }

  ReconnectingCall call_;
  v1::WatchResponse part_;  // The latest.
  live::RowBag arriving_;
  bool whole_ = false;

  bool begun_ = false;
  std::vector<std::string> variables_;
  live::RowBag rows_;
  uint64_t revision_ = 0;
};

absl::StatusOr<LiveQuery> Client::Watch(const std::string& query,
                                        const WatchOptions& options) const {
  RETURN_IF_ERROR(CheckText({query, options.base}));
  v1::WatchRequest request;
  request.set_query(query);
  request.set_base(options.base);
  const absl::Duration interval = absl::Ceil(options.progress_interval, absl::Milliseconds(1));
  request.set_progress_interval_millis(std::clamp<int64_t>(absl::ToInt64Milliseconds(interval), 0,
                                                           std::numeric_limits<uint32_t>::max()));
  auto state = std::make_unique<LiveQuery::State>(connection_, request);
  for (bool whole = false; !whole;) {
    ASSIGN_OR_RETURN(whole, state->Receive(absl::InfiniteFuture()));
  }
  return LiveQuery(std::move(state));
}

LiveQuery::LiveQuery(std::unique_ptr<State> state) : state_(std::move(state)) {}
LiveQuery::LiveQuery(LiveQuery&&) noexcept = default;
LiveQuery& LiveQuery::operator=(LiveQuery&&) noexcept = default;
LiveQuery::~LiveQuery() = default;

absl::StatusOr<std::optional<LiveQuery::Change>> LiveQuery::Next(absl::Duration timeout) {
  return state_->Next(absl::Now() + timeout);
}

void LiveQuery::Interrupt() { state_->call_.Interrupt(); }

const std::vector<std::string>& LiveQuery::variables() const { return state_->variables_; }

std::vector<LiveQuery::Row> LiveQuery::rows() const { return SpellOut(0, state_->rows_).added; }

uint64_t LiveQuery::revision() const { return state_->revision_; }

bool LiveQuery::connected() const { return state_->call_.established(); }

}  // namespace owlpost::client
