#include "metric/source.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/allowlist.h"
#include "metric/limits.h"
#include "relational/keys.h"
#include "relational/traversal.h"
#include "schema/quoting.h"
#include "sqltext/tokens.h"
#include "text/names.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using Branch = std::vector<const Source::Join*>;  // A join, and those that hang on it.

const rel::Scan& scanOf(const Source::Join& join) { return *join.relation->as<rel::Scan>(); }

bool touches(const ExprPtr& value, const Branch& branch) {
  return std::ranges::any_of(branch, [&](const Source::Join* join) { return rel::mentions(value, *join->relation); });
}

ExprPtr withoutRow(const ExprPtr& value, const Branch& branch) {
  rel::Substitution nulls;
  for (const Source::Join* join : branch) {
    if (const auto* scan = join->relation->as<rel::Scan>()) {
      for (int i = 0; i < std::ssize(scan->table->columns); ++i) {
        nulls[scan->firstColumn + i] = rel::null(scan->table->columns[i].type);
      }
    } else {
      for (const rel::Output& output : join->relation->as<rel::Select>()->outputs) {
        nulls[output.id] = rel::null(output.value->type);
      }
    }
  }
  return rel::substitute(value, nulls);
}

bool neverHolds(const ExprPtr& condition) {
  if (condition->kind == rel::ExprKind::Or) {
    return std::ranges::all_of(condition->arguments, neverHolds);
  }
  return condition->kind == rel::ExprKind::And ? std::ranges::any_of(condition->arguments, neverHolds)
                                               : rel::isNull(condition) || rel::isFalse(condition);
}

rel::LeftJoin leftJoinOf(const Source::Join& join) {
  rel::LeftJoin result{join.relation, join.on};
  result.on.insert(result.on.end(), join.filter.begin(), join.filter.end());
  return result;
}

rel::Select selectOf(const Branch& branch) {
  rel::Select select{.from = {branch[0]->relation}, .where = branch[0]->filter};
  std::ranges::transform(branch.begin() + 1, branch.end(), std::back_inserter(select.leftJoins),
                         [](const Source::Join* join) { return leftJoinOf(*join); });
  return select;
}

// A join whose parent is not among them starts a branch.
std::vector<Branch> branchesOf(const Branch& joins) {
  std::vector<Branch> branches;
  for (const Source::Join* join : joins) {
    const auto holdsParent = [&](const Branch& branch) { return std::ranges::count(branch, join->parent) > 0; };
    const auto found = std::ranges::find_if(branches, holdsParent);
    (found != branches.end() ? *found : branches.emplace_back()).push_back(join);
  }
  return branches;
}

bool hasKeyAmong(const schema::Table& table, const ColumnNames& columns) {
  return std::ranges::any_of(table.keys, [&](const std::vector<int>& key) {
    return std::ranges::all_of(key, [&](int i) { return std::ranges::count(columns, table.columns[i].name) > 0; });
  });
}

bool isNamedLikeCalendar(const std::string& table) {
  return std::ranges::any_of(text::splitName(table), [](const std::string& word) {
    const std::string lower = sqltext::folded(word);
    return lower == "date" || lower == "dates" || lower == "calendar";
  });
}

}  // namespace

Source::Source(Context& context, const ModelTable& table) : context_(context) { add(table); }

Source::Source(Context& context, schema::TablePtr query) : context_(context) {
  joins_.push_back({.relation = rel::makeRelation(context.ids.scan(std::move(query)))});
}

Source::Join& Source::add(const ModelTable& table) {
  if (joins_.size() > limits::kMetricQueryJoins) {
    throw base::Error(sqlstate::kStatementTooComplex,
                      "query needs more than " + std::to_string(limits::kMetricQueryJoins) + " joins");
  }
  schema::TablePtr live = context_.catalog.table(table.name);
  if (!live) {
    throw base::Error(sqlstate::kUndefinedTable, "table " + schema::quoteTable(table.name) + " no longer exists");
  }
  if (!live->readable && !context_.isCheck) {
    throw base::Error(sqlstate::kInsufficientPrivilege,
                      "permission denied for table " + schema::quoteTable(table.name));
  }
  context_.tables.insert(table.name);
  Join& join = joins_.emplace_back(Join{.table = &table, .relation = rel::makeRelation(context_.ids.scan(live))});
  if (table.filter) {
    Exprs columns;
    for (const std::string& name : table.filter->columns) {
      columns.push_back(column(join, name));
    }
    join.filter = {rel::fragment(table.filter->pieces, std::move(columns), rel::TypeKind::Boolean)};
  }
  return join;
}

ExprPtr Source::column(const Join& join, const std::string& name) const {
  const schema::Table& table = *scanOf(join).table;
  const auto fullName = [&] { return schema::quoteTable(table.name) + "." + schema::quoteIdentifier(name); };
  const std::optional<int> position = table.find(name);
  if (!position) {
    throw base::Error(sqlstate::kUndefinedColumn, "column " + fullName() + " no longer exists");
  }
  if (!table.columns[*position].readable && !context_.isCheck) {
    throw base::Error(sqlstate::kInsufficientPrivilege, "permission denied for column " + fullName());
  }
  return scanOf(join).columnAt(*position);
}

const Source::Join& Source::step(const Join& from, const Step& step, const Access& access) {
  for (const Join& known : joins_) {
    const bool isVisible = known.probe != 0 ? known.probe == access.probe : !known.repeats || access.seesJoinedChildren;
    if (known.parent == &from && known.step == step && isVisible) {
      return known;
    }
  }
  Join& join = add(step.to());
  join.parent = &from;
  join.step = step;
  join.fansOut = !step.reachesOne() && !hasKeyAmong(*scanOf(join).table, step.toColumns());
  join.repeats = join.fansOut || from.repeats;
  join.probe = from.probe == 0 && join.fansOut ? access.probe : from.probe;
  for (std::size_t i = 0; i < step.toColumns().size(); ++i) {
    ExprPtr far = column(join, step.toColumns()[i]);
    ExprPtr near = column(from, step.fromColumns()[i]);
    // A steward can join a number to its text.
    const auto isText = [](const ExprPtr& side) {
      return side->type.kind == rel::TypeKind::Text || side->type.kind == rel::TypeKind::Char;
    };
    if (isText(far) != isText(near)) {
      ExprPtr& other = isText(far) ? near : far;
      other = rel::cast(other, rel::TypeKind::Text);
    }
    join.on.push_back(applyOperator("=", far, near));
  }
  return join;
}

const Source::Join& Source::follow(const Join& from, const Path& path, const Access& access) {
  const Join* join = &from;
  for (const Step& next : path) {
    join = &step(*join, next, access);
  }
  return *join;
}

void Source::attach(rel::RelationPtr relation, Exprs on) {
  const Join* parent = &root();
  for (const Join& join : joins_) {
    if (join.repeats && touches(rel::allOf(on), {&join})) {
      parent = &join;
    }
  }
  joins_.push_back({.parent = parent,
                    .relation = std::move(relation),
                    .on = std::move(on),
                    .repeats = parent->repeats,
                    .probe = parent->probe});
}

ExprPtr Source::ifPresent(const Join& join, const ExprPtr& value) const {
  return &join == &root() || rel::isNull(withoutRow(value, {&join}))
             ? value
             : rel::when(rel::isNotNull(column(join, join.step.toColumns()[0])), value);
}

Source::Joins Source::needed(const Exprs& used, int probe) const {
  rel::ColumnSet columns;
  std::ranges::for_each(used, [&](const ExprPtr& value) { rel::collectColumns(value, columns); });
  Joins joins;
  for (std::size_t i = joins_.size() - 1; i > 0; --i) {
    base::checkpoint();
    const Join& join = joins_[i];
    if (join.probe == probe &&
        std::ranges::any_of(columns, [&](rel::ColumnId id) { return rel::provides(*join.relation, id); })) {
      joins.insert(joins.begin(), &join);
      rel::collectColumns(rel::allOf(join.on), columns);
    }
  }
  return joins;
}

ExprPtr Source::quantify(const ExprPtr& condition, int probe) const {
  return quantify(condition, branchesOf(needed({condition}, probe)));
}

ExprPtr Source::quantify(const ExprPtr& condition, std::vector<Joins> branches) const {
  base::checkpoint();
  std::erase_if(branches, [&](const Branch& branch) { return !touches(condition, branch); });
  if (branches.empty()) {
    return condition;
  }
  const auto isRead = [&](const ExprPtr& part) {
    return std::ranges::any_of(branches, [&](const Branch& branch) { return touches(part, branch); });
  };
  if (condition->kind == rel::ExprKind::Or &&
      (branches.size() > 1 || !std::ranges::all_of(condition->arguments, isRead))) {
    return rel::rewriteArguments(condition, [&](const ExprPtr& part) { return quantify(part, branches); });
  }
  const Branch branch = std::move(branches.back());
  branches.pop_back();
  const Exprs parts = condition->kind == rel::ExprKind::And ? condition->arguments : Exprs{condition};
  const bool isTangled =
      std::ranges::any_of(parts, [&](const ExprPtr& part) { return touches(part, branch) && isRead(part); });
  Exprs inside;
  Exprs outside;
  for (const ExprPtr& part : parts) {
    (touches(part, branch) || (isTangled && isRead(part)) ? inside : outside).push_back(part);
  }
  const auto someChild = [&](const Branch& joins, const ExprPtr& test) {
    rel::Select select = selectOf(joins);
    select.where.insert(select.where.begin(), branch[0]->on.begin(), branch[0]->on.end());
    rel::addCondition(select.where, test);
    return rel::exists(rel::makeRelation(std::move(select)));
  };
  ExprPtr holds = someChild(branch, quantify(rel::allOf(inside), branches));
  if (const ExprPtr childless = withoutRow(rel::allOf(inside), branch); !neverHolds(childless)) {
    holds = rel::anyOf(
        {holds, rel::allOf({rel::negate(someChild({branch[0]}, rel::boolean(true))), quantify(childless, branches)})});
  }
  return rel::allOf({quantify(rel::allOf(outside), branches), holds});
}

bool Source::readsChildren(const ExprPtr& value) const {
  return std::ranges::any_of(needed({value}, 0), &Join::repeats);
}

std::optional<DateTable> Source::dateTableOf(const ExprPtr& time) const {
  for (const Join& join : joins_) {
    if (join.parent == nullptr || join.table == nullptr || join.repeats || time->type.kind != rel::TypeKind::Date) {
      continue;
    }
    if (const Exprs& sides = join.on[0]->arguments;
        join.on.size() == 1 && sides.size() == 2 && rel::same(sides[1], time)) {
      return DateTable{join.relation, sides[0]};
    }
    const rel::Scan& scan = scanOf(join);
    if (time->kind == rel::ExprKind::Column && scan.provides(time->id)) {
      const ColumnNames day = {scan.table->columns[time->id - scan.firstColumn].name};
      if (hasKeyAmong(*scan.table, day) || std::ranges::count(join.table->keys, day) > 0 ||
          isNamedLikeCalendar(join.table->name.name)) {
        return DateTable{join.relation, time};
      }
    }
  }
  return std::nullopt;
}

Exprs Source::identity() const {
  const rel::Scan& scan = scanOf(root());
  for (const std::vector<int>& key : scan.table->keys) {
    if (std::ranges::all_of(key,
                            [&](int i) { return scan.table->columns[i].notNull && scan.table->columns[i].readable; })) {
      Exprs columns;
      std::ranges::transform(key, std::back_inserter(columns), [&](int i) { return scan.columnAt(i); });
      return columns;
    }
  }
  return {rel::column(scan.rowNumberId(), rel::TypeKind::BigInt)};
}

// Child rows that only give keys are joined as the distinct values that they have for each parent.
bool Source::joinDistinct(const Joins& branch, std::vector<rel::Output>& keys, Exprs& conditions,
                          rel::Select& select) const {
  Branch others;
  for (const Join& join : joins_) {
    if (join.probe == 0 && std::ranges::count(branch, &join) == 0) {
      others.push_back(&join);
    }
  }
  const auto isMixed = [&](const ExprPtr& value) {
    return touches(value, branch) && (touches(value, others) || !neverHolds(withoutRow(value, branch)));
  };
  const auto isMixedKey = [&](const rel::Output& key) {
    return touches(key.value, branch) && (touches(key.value, others) || !rel::isNull(withoutRow(key.value, branch)));
  };
  const auto leavesBranch = [&](const Join* join) { return touches(rel::allOf(join->on), others); };
  if (std::ranges::any_of(keys, isMixedKey) || std::ranges::any_of(conditions, isMixed) ||
      std::any_of(branch.begin() + 1, branch.end(), leavesBranch)) {
    return false;
  }
  rel::Select children = selectOf(branch);
  for (const std::string& name : branch[0]->step.toColumns()) {
    const ExprPtr link = column(*branch[0], name);
    children.outputs.push_back({link->id, name, link});
  }
  for (rel::Output& key : keys) {
    if (touches(key.value, branch)) {
      key.value = context_.ids.expose(children, key.name, key.value);
    }
  }
  const auto isOwn = [&](const ExprPtr& condition) { return touches(condition, branch); };
  std::ranges::copy_if(conditions, std::back_inserter(children.where), isOwn);
  if (std::erase_if(conditions, isOwn) > 0) {
    select.where.push_back(rel::isNotNull(children.outputs[0].expr()));
  }
  children.distinct = !rel::rowsDifferIn(children, rel::outputValues(children));
  select.leftJoins.push_back({rel::makeRelation(std::move(children)), branch[0]->on});
  return true;
}

Source::Opened Source::open(std::vector<rel::Output>& keys, Exprs conditions, const Exprs& used) const {
  Exprs all = used;
  all.insert(all.end(), conditions.begin(), conditions.end());
  std::ranges::transform(keys, std::back_inserter(all), &rel::Output::value);
  Opened opened{selectOf({&root()})};
  Joins children;
  for (const Join* join : needed(all, 0)) {
    if (join->repeats) {
      children.push_back(join);
    } else {
      opened.select.leftJoins.push_back(leftJoinOf(*join));
    }
  }
  for (const Branch& branch : branchesOf(children)) {
    if (touches(rel::row(used), branch) || !joinDistinct(branch, keys, conditions, opened.select)) {
      opened.repeats = true;
      std::ranges::transform(branch, std::back_inserter(opened.select.leftJoins),
                             [](const Join* join) { return leftJoinOf(*join); });
    }
  }
  opened.select.where.insert(opened.select.where.end(), conditions.begin(), conditions.end());
  return opened;
}

}  // namespace coa::metric
