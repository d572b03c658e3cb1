#include "pg/exec/caps.h"

#include <utility>

#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/version.h"
#include "pg/exec/deadline.h"

extern "C" {
#include <executor/executor.h>
#include <miscadmin.h>
}

namespace coa::pg {
namespace {

constexpr const char* kCostCap = "max_cost";
constexpr const char* kRowCap = "max_rows";

Caps capsInForce;
ExecutorStart_hook_type nextExecutorStart = nullptr;

// coa's own reads of its catalog are not held to it.
void startWithinCost(QueryDesc* query, int flags) {
  if (const std::optional<std::int64_t> most = capsInForce.cost; most && caller() == GetUserId()) {
    const double cost = query->plannedstmt->planTree->total_cost;
    if (cost > static_cast<double>(*most)) {
      ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
              errmsg("query would cost more than max_cost (" INT64_FORMAT ")", *most),
              errdetail("The planner estimates %.0f.", cost),
              errhint("Ask for less, or ask an owner to raise the cap."),
              err_generic_string(PG_DIAG_CONSTRAINT_NAME, kCostCap));
    }
  }
  (nextExecutorStart != nullptr ? nextExecutorStart : standard_ExecutorStart)(query, flags);
}

// A backend that never meets a cap never has the hook.
void hookExecutorOnce() {
  static bool hooked = false;
  if (!std::exchange(hooked, true)) {
    nextExecutorStart = std::exchange(ExecutorStart_hook, startWithinCost);
  }
}

class CapScope {
 public:
  explicit CapScope(const Caps& caps) : outer_(std::exchange(capsInForce, caps)) {}
  CapScope(const CapScope&) = delete;
  CapScope& operator=(const CapScope&) = delete;
  ~CapScope() { capsInForce = outer_; }

 private:
  Caps outer_;
};

// The executor calls this as C.
struct CountingReceiver {
  DestReceiver callbacks;
  DestReceiver* inner;
  std::int64_t most;
  std::int64_t rows;

  static CountingReceiver& of(DestReceiver* self) { return *reinterpret_cast<CountingReceiver*>(self); }

  static bool receive(TupleTableSlot* slot, DestReceiver* self) {
    CountingReceiver& receiver = of(self);
    if (++receiver.rows > receiver.most) {
      raiseRowCap(receiver.most);
    }
    return receiver.inner->receiveSlot(slot, receiver.inner);
  }
  static void start(DestReceiver* self, int operation, TupleDesc columns) {
    of(self).inner->rStartup(of(self).inner, operation, columns);
  }
  static void finish(DestReceiver* self) { of(self).inner->rShutdown(of(self).inner); }
  static void destroy(DestReceiver* self) { of(self).inner->rDestroy(of(self).inner); }
};

}  // namespace

void withinCaps(const Caps& caps, const std::function<void()>& work) {
  if (caps.cost) {
    hookExecutorOnce();
  }
  const CapScope scope(caps);
  caps.milliseconds ? runWithDeadline(static_cast<int>(*caps.milliseconds), work) : work();
}

void withinCallersCaps(std::optional<std::string_view> namespaceName, const std::function<void()>& work) {
  const auto version = openVersion(namespaceName, AccessLevel::LimitedReader);
  withinCaps(limitsOf(*version).caps, work);
}

DestReceiver* withRowCap(DestReceiver* destination) {
  const std::optional<std::int64_t> most = capsInForce.rows;
  if (!most) {
    return destination;
  }
  using Counting = CountingReceiver;
  auto* receiver = guarded([] { return static_cast<Counting*>(palloc(sizeof(Counting))); });
  *receiver = {{Counting::receive, Counting::start, Counting::finish, Counting::destroy, destination->mydest},
               destination,
               *most,
               0};
  return &receiver->callbacks;
}

void raiseRowCap(std::int64_t most) {
  ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
          errmsg("result has more rows than max_rows (" INT64_FORMAT ")", most),
          errhint("Ask for less, or ask an owner to raise the cap."),
          err_generic_string(PG_DIAG_CONSTRAINT_NAME, kRowCap));
}

bool isCapError(const ErrorData& error) {
  const std::string_view name = error.constraint_name != nullptr ? error.constraint_name : "";
  return error.sqlerrcode == ERRCODE_PROGRAM_LIMIT_EXCEEDED && (name == kCostCap || name == kRowCap);
}

}  // namespace coa::pg
