#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "metric/context.h"
#include "relational/relation.h"

namespace coa::metric {

// A table with a row for each day, to which a time is joined.
struct DateTable {
  relational::RelationPtr relation;
  relational::ExprPtr day;
};

// The rows of one table, and whatever has been joined to them so far. Each statement takes only the joins it uses.
class Source {
 public:
  struct Join {
    const Join* parent = nullptr;
    Step step;
    const ModelTable* table = nullptr;  // Null for a subquery.
    relational::RelationPtr relation;
    relational::Exprs on;
    relational::Exprs filter;  // The table's own.
    bool fansOut = false;      // A row of the parent can meet several.
    bool repeats = false;      // This or an earlier join on its path does.
    int probe = 0;             // Set when it exists only inside the EXISTS of one condition.
  };

  // How a path to child rows is read: as a join, or as part of a condition that quantify() closes.
  struct Access {
    int probe = 0;
    bool seesJoinedChildren = true;
  };

  struct Opened {
    relational::Select select;
    bool repeats = false;  // A row can come twice with the same keys.
  };

  Source(Context& context, const ModelTable& table);
  Source(Context& context, schema::TablePtr query);

  const Join& root() const { return joins_.front(); }
  int newProbe() { return ++probes_; }
  const Join& follow(const Join& from, const Path& path, const Access& access);
  // Joins a subquery that has at most one row for the conditions.
  void attach(relational::RelationPtr relation, relational::Exprs on);
  relational::ExprPtr column(const Join& join, const std::string& name) const;
  // The value, or null where the join found no row.
  relational::ExprPtr ifPresent(const Join& join, const relational::ExprPtr& value) const;
  // True where the condition holds for some child row. A row with no children has one that is all null.
  relational::ExprPtr quantify(const relational::ExprPtr& condition, int probe) const;

  bool readsChildren(const relational::ExprPtr& value) const;
  std::optional<DateTable> dateTableOf(const relational::ExprPtr& time) const;
  // What tells the table's rows apart.
  relational::Exprs identity() const;

  // The rows that meet the conditions. The keys may be rewritten; `used` is all else that will be read.
  Opened open(std::vector<relational::Output>& keys, relational::Exprs conditions, const relational::Exprs& used) const;

 private:
  using Joins = std::vector<const Join*>;

  Join& add(const ModelTable& table);
  const Join& step(const Join& from, const Step& step, const Access& access);
  Joins needed(const relational::Exprs& used, int probe) const;
  relational::ExprPtr quantify(const relational::ExprPtr& condition, std::vector<Joins> branches) const;
  bool joinDistinct(const Joins& branch, std::vector<relational::Output>& keys, relational::Exprs& conditions,
                    relational::Select& select) const;

  Context& context_;
  std::deque<Join> joins_;
  int probes_ = 0;
};

}  // namespace coa::metric
