#include "relational/printer.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/cancellation.h"
#include "relational/expr_printer.h"
#include "relational/join_order.h"
#include "relational/traversal.h"
#include "schema/quoting.h"
#include "text/clip.h"

namespace coa::relational {
namespace {

using schema::quoteIdentifier;

// Gives names that stay different after the server has cut them to 63 bytes.
class UniqueNames {
 public:
  std::string claim(const std::string& wish) {
    int& tries = tries_[wish];
    while (true) {
      const std::string suffix = ++tries == 1 ? "" : std::to_string(tries);
      std::string name = std::string(text::firstBytes(wish, kLongestName - suffix.size())) + suffix;
      if (taken_.insert(name).second) {
        return name;
      }
    }
  }

 private:
  static constexpr std::size_t kLongestName = 63;

  std::unordered_map<std::string, int> tries_;
  std::unordered_set<std::string> taken_;
};

// "il" for invoice_lines.
std::string initialsOf(const std::string& name) {
  std::string initials;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char lower = static_cast<char>(name[i] | 0x20);
    if (lower >= 'a' && lower <= 'z' && (i == 0 || name[i - 1] == '_') && name[i] != '_') {
      initials += lower;
    }
  }
  return initials.empty() || quoteIdentifier(initials) != initials ? "t" : initials;
}

bool hasAggregate(const ExprPtr& expr) {
  base::checkpoint();
  return expr->kind == ExprKind::Aggregate ||
         (expr->kind != ExprKind::Window && std::ranges::any_of(expr->arguments, hasAggregate));
}

// A table read once and numbered, so that all its scans agree on which row is which.
struct NumberedTable {
  std::string name;
  std::string numberColumn;
  std::set<int> columns;
};

class Printer final : public ExprPrinter {
 public:
  Printer(const RelationPtr& root, const std::vector<std::string>* parameterValues)
      : ExprPrinter(parameterValues), root_(root) {
    collectColumns(root, used_);
  }

  std::string statement() {
    const std::string body = block(*root_->as<Select>());
    std::string with;
    for (const auto& [table, numbered] : numbered_) {
      with += (with.empty() ? "WITH " : ",\n  ") + numbered.second.name +
              " AS MATERIALIZED (SELECT row_number() OVER () AS " + numbered.second.numberColumn;
      for (const int index : numbered.second.columns) {
        with += ", " + quoteIdentifier(numbered.first->columns[index].name);
      }
      with += " FROM " + schema::quoteTable(table) + ")";
    }
    for (const std::string& definition : sharedBlocks_) {
      with += (with.empty() ? "WITH " : ",\n") + definition;
    }
    return with.empty() ? body : with + "\n" + body;
  }

 private:
  std::string columnName(ColumnId id) override { return names_.at(id); }

  std::string subquery(const RelationPtr& query) override {
    base::checkpoint();
    ++depth_;
    const std::size_t outerNames = hidden_.size();
    std::string out = "(" + newline();
    if (const auto* unionAll = query->as<UnionAll>()) {
      out += unionAll->recursive ? recursionOf(*unionAll) : unionOf(*unionAll);
    } else {
      out += block(*query->as<Select>());
    }
    --depth_;
    for (; hidden_.size() > outerNames; hidden_.pop_back()) {
      names_[hidden_.back().first] = std::move(hidden_.back().second);
    }
    return out + ")";
  }

  // A subquery may read a relation that its parent reads too, so the parent's names come back after it.
  void nameColumn(ColumnId id, std::string name) {
    if (std::string outer = std::exchange(names_[id], std::move(name)); !outer.empty()) {
      hidden_.emplace_back(id, std::move(outer));
    }
  }

  std::string sharedName(const RelationPtr& query) {
    if (!sharedNames_.contains(query.get())) {
      const int outerDepth = std::exchange(depth_, 0);
      const std::string body = subquery(query);
      depth_ = outerDepth;
      sharedNames_[query.get()] = quoteIdentifier(aliases_.claim(query->as<Select>()->sharedAs));
      sharedBlocks_.push_back(sharedNames_[query.get()] + " AS " + body);
    }
    return sharedNames_[query.get()];
  }

  std::string newline() const { return "\n" + std::string(static_cast<std::size_t>(std::min(depth_, 20)) * 2, ' '); }

  template <class Columns>
  static std::vector<std::string> namesOf(const Columns& columns) {
    UniqueNames unique;
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const auto& column : columns) {
      names.push_back(quoteIdentifier(unique.claim(column.name)));
    }
    return names;
  }

  // Makes the columns known under a new alias, and returns the alias.
  template <class Columns>
  std::string declare(const std::string& wish, const Columns& columns, bool listNames) {
    std::string alias = aliases_.claim(wish);
    std::string list;
    const std::vector<std::string> names = namesOf(columns);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      nameColumn(columns[i].id, alias + "." + names[i]);
      list += (i == 0 ? "" : ", ") + names[i];
    }
    return listNames && !list.empty() ? alias + " (" + list + ")" : alias;
  }

  std::string source(const RelationPtr& relation) {
    if (const auto* scan = relation->as<Scan>()) {
      return tableOf(*scan);
    }
    if (const auto* values = relation->as<Values>()) {
      std::string rows;
      for (const Exprs& cells : values->rows) {
        rows += (rows.empty() ? "(" : ", (") + list(cells) + ")";
      }
      return "(VALUES " + rows + ") AS " + declare("v", values->fields, true);
    }
    if (const auto* workTable = relation->as<WorkTable>()) {
      return recursions_.back() + " AS " + declare("w", workTable->fields, true);
    }
    if (const auto* select = relation->as<Select>(); select != nullptr && !select->sharedAs.empty()) {
      const std::string name = sharedName(relation);
      return name + " AS " + declare(initialsOf(select->sharedAs), select->outputs, false);
    }
    const std::string query = subquery(relation) + " AS ";
    const auto* unionAll = relation->as<UnionAll>();
    return query + (unionAll != nullptr ? declare("u", unionAll->fields, true)
                                        : declare("q", relation->as<Select>()->outputs, false));
  }

  std::string tableOf(const Scan& scan) {
    const schema::Table& table = *scan.table;
    const std::string alias = aliases_.claim(initialsOf(table.name.name));
    NumberedTable* numbered = used_.contains(scan.rowNumberId()) ? &numberedTable(scan.table) : nullptr;
    for (int i = 0; i < static_cast<int>(table.columns.size()); ++i) {
      if (used_.contains(scan.firstColumn + i)) {
        nameColumn(scan.firstColumn + i, alias + "." + quoteIdentifier(table.columns[i].name));
        if (numbered != nullptr) {
          numbered->columns.insert(i);
        }
      }
    }
    if (numbered == nullptr) {
      return (table.sql.empty() ? schema::quoteTable(table.name) : "(" + table.sql + ")") + " AS " + alias;
    }
    nameColumn(scan.rowNumberId(), alias + "." + numbered->numberColumn);
    return numbered->name + " AS " + alias;
  }

  NumberedTable& numberedTable(const schema::TablePtr& table) {
    auto [entry, added] = numbered_.try_emplace(table->name, table, NumberedTable{});
    NumberedTable& numbered = entry->second.second;
    if (added) {
      numbered.name = quoteIdentifier(aliases_.claim("numbered_" + table->name.name));
      UniqueNames columns;
      std::ranges::for_each(table->columns, [&](const schema::Column& column) { columns.claim(column.name); });
      numbered.numberColumn = columns.claim("row_id");
    }
    return numbered;
  }

  std::string unionOf(const UnionAll& unionAll) {
    std::string out;
    for (const RelationPtr& input : unionAll.inputs) {
      const Select& select = *input->as<Select>();
      out += out.empty() ? "" : newline() + "UNION ALL" + newline();
      out += !select.order.empty() || select.limit || select.offset ? subquery(input) : block(select);
    }
    return out;
  }

  // The server wants both halves to have exactly the same types, down to a varchar's length; hence the casts.
  std::string recursionOf(const UnionAll& recursion) {
    const std::string name = recursions_.emplace_back(aliases_.claim("reached"));
    ++depth_;
    std::string out = "WITH RECURSIVE " + name + " AS (" + newline() + block(*recursion.inputs[0]->as<Select>(), true);
    out += newline() + "UNION" + newline() + block(*recursion.inputs[1]->as<Select>(), true);
    --depth_;
    recursions_.pop_back();
    return out + ")" + newline() + "SELECT * FROM " + name;
  }

  std::string fromAndWhere(const Select& select) {
    const InnerJoins joins = arrangeJoins(select);
    std::string out;
    for (const JoinStep& step : joins.steps) {
      const char* keyword = step.on.empty() ? "CROSS JOIN " : "JOIN ";
      out += newline() + (out.empty() ? "FROM " : keyword) + source(step.input);
      out += step.on.empty() ? "" : " ON " + conjunction(step.on, " AND ");
    }
    if (out.empty() && !select.leftJoins.empty()) {
      out += newline() + "FROM (SELECT) AS " + aliases_.claim("one");
    }
    for (const LeftJoin& join : select.leftJoins) {
      out += newline() + "LEFT JOIN " + source(join.input);
      out += " ON " + conjunction(join.on, " AND ");
    }
    return out + conditions("WHERE ", joins.where);
  }

  std::string conditions(const char* keyword, const Exprs& list) {
    return list.empty() ? "" : newline() + keyword + conjunction(list, newline() + "  AND ");
  }

  std::string outputsOf(const Select& select, bool withCasts) {
    std::string out;
    const std::vector<std::string> names = namesOf(select.outputs);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const ExprPtr& value = select.outputs[i].value;
      const std::string text =
          withCasts ? "CAST(" + expression(value) + " AS " + value->type.sqlName() + ")" : expression(value);
      const bool named = value->kind == ExprKind::Column && text.substr(text.find('.') + 1) == names[i];
      out += (i == 0 ? " " : ", ") + text + (named ? "" : " AS " + names[i]);
    }
    return out.empty() && select.distinct ? " 1" : out;
  }

  // A bare constant would be read as a position in the select list.
  std::string key(const ExprPtr& value) {
    return isConstant(value) && !isNull(value) ? expression(value) + "::" + value->type.sqlName() : expression(value);
  }

  std::string grouping(const Select& select) {
    if (!select.groupBy) {
      return {};
    }
    std::string keys;
    for (const ExprPtr& value : *select.groupBy) {
      keys += (keys.empty() ? "" : ", ") + key(value);
    }
    // An aggregate says the same, and leaves the planner free to work in parallel.
    if (keys.empty() && std::ranges::none_of(select.outputs, hasAggregate, &Output::value)) {
      keys = "()";
    }
    const std::string out = keys.empty() ? "" : newline() + "GROUP BY " + keys;
    return out + conditions("HAVING ", select.having);
  }

  std::string ordering(const Select& select) {
    std::string out;
    for (const SortKey& sortKey : select.order) {
      out += (out.empty() ? newline() + "ORDER BY " : ", ") + key(sortKey.value) + (sortKey.descending ? " DESC" : "");
      if (sortKey.nulls != NullOrder::Default) {
        out += sortKey.nulls == NullOrder::First ? " NULLS FIRST" : " NULLS LAST";
      }
    }
    if (select.limit) {
      const std::string count = std::to_string(*select.limit);
      out += newline() + (select.withTies ? "FETCH FIRST " + count + " ROWS WITH TIES" : "LIMIT " + count);
    }
    return out + (select.offset ? newline() + "OFFSET " + std::to_string(*select.offset) : "");
  }

  std::string block(const Select& select, bool withCasts = false) {
    // FROM comes first here, since it declares the names that the other clauses use.
    const std::string from = fromAndWhere(select);
    std::string out = (select.distinct ? "SELECT DISTINCT" : "SELECT") + outputsOf(select, withCasts) + from;
    out += grouping(select);
    return out + ordering(select);
  }

  RelationPtr root_;
  ColumnSet used_;
  std::unordered_map<ColumnId, std::string> names_;
  std::vector<std::pair<ColumnId, std::string>> hidden_;
  UniqueNames aliases_;
  std::map<const Relation*, std::string> sharedNames_;
  std::vector<std::string> sharedBlocks_;
  std::map<schema::TableName, std::pair<schema::TablePtr, NumberedTable>> numbered_;
  std::vector<std::string> recursions_;
  int depth_ = 0;
};

}  // namespace

std::string printSql(const RelationPtr& select) { return Printer(select, nullptr).statement(); }

std::string printSql(const RelationPtr& select, const std::vector<std::string>& parameterValues) {
  return Printer(select, &parameterValues).statement();
}

}  // namespace coa::relational
