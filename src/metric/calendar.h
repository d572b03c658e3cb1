#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metric/grains.h"
#include "metric/query.h"
#include "relational/expr.h"

namespace coa::metric {

relational::ExprPtr nowOf(const Query& query);
bool isTime(const schema::Type& type);
// A comparison that bounds its left side.
bool isOrdering(const std::string& name);
relational::ExprPtr later(relational::ExprPtr timestamp, const Span& span);
relational::ExprPtr earlier(relational::ExprPtr timestamp, const Span& span);
relational::ExprPtr justBefore(relational::ExprPtr timestamp);
relational::ExprPtr intervalOf(const Span& span);

// An expression that has one value throughout each period of a time.
struct Periodic {
  relational::ExprPtr value;
  relational::ExprPtr time;
  Grain grain = Grain::Day;
  bool isStart = false;  // The value is the start of the period, and not a number such as its year.
};

// Time in the query's zone, weeks and fiscal years. All reckoning is on local timestamps, which no setting affects.
class Calendar {
 public:
  explicit Calendar(const TimeOptions& options) : options_(options) {}

  // A date or timestamp as a local timestamp, and back to a value that compares with one of that type.
  relational::ExprPtr local(const relational::ExprPtr& time) const;
  relational::ExprPtr comparableWith(const relational::ExprPtr& timestamp, const schema::Type& type) const;
  // A constant as the local timestamp that it means beside a value of that type.
  relational::ExprPtr localConstant(const relational::ExprPtr& constant, const schema::Type& beside) const;
  relational::ExprPtr truncate(relational::ExprPtr timestamp, Grain grain) const;
  // The start of the period: a date, or a timestamp for a grain finer than a day.
  relational::ExprPtr atGrain(const relational::ExprPtr& time, Grain grain);

  // SQL's casts, operators and functions, with the zone applied once and a period compared as a range of its time,
  // which an index can serve. The first gives null where time is not concerned.
  relational::ExprPtr convert(const relational::ExprPtr& value, schema::TypeKind to);
  relational::ExprPtr apply(const std::string& name, const relational::ExprPtr& left, const relational::ExprPtr& right);
  relational::ExprPtr call(const std::string& function, relational::Exprs arguments);
  // Local times among values that must have one type become instants, which SQL would do in the session's zone.
  void meetInZone(relational::Exprs& values);

  std::optional<Periodic> periodicOf(const relational::ExprPtr& value) const;
  // The coarsest unit of `time` within which an expression cannot change.
  Grain resolutionOf(const relational::ExprPtr& value, const relational::ExprPtr& time) const;

 private:
  relational::ExprPtr note(Periodic periodic);
  relational::ExprPtr inZone(const relational::ExprPtr& time, schema::TypeKind result) const;
  relational::ExprPtr moved(const relational::ExprPtr& instant, const std::string& sign,
                            const relational::ExprPtr& length) const;
  relational::ExprPtr compare(const relational::ExprPtr& left, const std::string& name,
                              const relational::ExprPtr& right);
  relational::ExprPtr rangeOf(const Periodic& period, const std::string& name, const relational::ExprPtr& constant);

  const TimeOptions& options_;
  std::vector<Periodic> periodics_;
};

}  // namespace coa::metric
