#include "relational/explanation.h"

#include <algorithm>

#include "base/cancellation.h"
#include "relational/keys.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::relational {
namespace {

std::string displayName(const Relation& relation) {
  if (const auto* scan = relation.as<Scan>()) {
    return scan->table->sql.empty() ? schema::quoteTable(scan->table->name) : "a mapping's query";
  }
  if (const auto* unionAll = relation.as<UnionAll>()) {
    return unionAll->recursive ? "a recursive path" : "a union";
  }
  return relation.as<Values>() != nullptr ? "a list of values" : "a subquery";
}

std::string displayName(const Scan& scan, ColumnId id) {
  return id == scan.rowNumberId() ? "the row itself"
                                  : schema::quoteIdentifier(scan.table->columns[id - scan.firstColumn].name);
}

bool hasProvenKey(const Scan& scan) { return !scan.table->keys.empty() || !scan.assertedKeys.empty(); }

// The columns that the block needs for more than joining.
ColumnSet columnsPutToUse(const Select& select) {
  ColumnSet used;
  forEachExpr(select, [&](const ExprPtr& expr) {
    const auto pair = equatedBy(expr);
    if (!pair || isConstant(pair->first) || isConstant(pair->second)) {
      collectColumns(expr, used);
    }
  });
  return used;
}

std::string whyScanStays(const Scan& scan, const Select& select, const ColumnSet& used) {
  int scansOfTable = 0;
  forEachInput(select, [&](const RelationPtr& input) {
    scansOfTable += static_cast<int>(input->as<Scan>() != nullptr && input->as<Scan>()->table == scan.table);
  });
  std::vector<std::string> supplied;
  for (ColumnId id = scan.firstColumn; id <= scan.rowNumberId(); ++id) {
    if (used.contains(id)) {
      supplied.push_back(displayName(scan, id));
    }
  }
  std::string why = supplied.empty()
                        ? "It only links or filters rows, and no foreign key proves that needless. One does "
                          "not count under a row policy, when deferrable or not validated, or once the "
                          "transaction has written."
                        : "It supplies " + text::joinWords(supplied, ", ") + ".";
  if (scansOfTable > 1) {
    why += hasProvenKey(scan)
               ? " It is read more than once, since no key makes the rows the same."
               : " It is read more than once, since it has no proven key; coa.set_key() can give it one.";
  }
  return why;
}

void explainJoins(const Select& select, std::vector<Remark>& remarks) {
  if (select.from.size() + select.leftJoins.size() < 2) {
    return;
  }
  const ColumnSet used = columnsPutToUse(select);
  forEachInput(select, [&](const RelationPtr& input) {
    if (const auto* scan = input->as<Scan>()) {
      remarks.push_back({"join", displayName(*input), whyScanStays(*scan, select, used)});
    } else if (input->as<WorkTable>() == nullptr) {
      remarks.push_back({"join", displayName(*input), "It cannot be merged into the query around it."});
    }
  });
}

void explainDistinct(const Select& select, std::vector<Remark>& remarks) {
  for (const RelationPtr& input : inputsThatMayRepeat(select, outputValues(select))) {
    std::string why = "Its rows may repeat, as where two mapping rules give the same triple.";
    if (const auto* scan = input->as<Scan>()) {
      why = hasProvenKey(*scan) ? "The result does not hold a key of it that is never null, so rows may repeat."
                                : "It has no proven key, so rows may repeat; coa.set_key() can give it one.";
    }
    remarks.push_back({"distinct", displayName(*input), std::move(why)});
  }
}

}  // namespace

std::vector<Remark> explainRemainingWork(const RelationPtr& select) {
  std::vector<Remark> remarks;
  forEachRelation(select, [&](const RelationPtr& relation) {
    if (const auto* block = relation->as<Select>()) {
      explainJoins(*block, remarks);
      if (block->distinct) {
        explainDistinct(*block, remarks);
      }
    }
  });
  return remarks;
}

Lineage::Lineage(const RelationPtr& select) {
  forEachRelation(select, [this](const RelationPtr& relation) {
    if (const auto* scan = relation->as<Scan>()) {
      for (ColumnId id = scan->firstColumn; id <= scan->rowNumberId(); ++id) {
        const bool isOfTable = scan->table->sql.empty() && id != scan->rowNumberId();
        const std::string column = isOfTable ? displayName(*relation) + "." + displayName(*scan, id)
                                             : displayName(*scan, id) + " of " + displayName(*relation);
        sources_[id] = column + ", through " + scan->origin;
      }
    } else if (const auto* block = relation->as<Select>()) {
      std::ranges::for_each(block->outputs, [this](const Output& output) { definitions_[output.id] = {output.value}; });
    } else if (const auto* unionAll = relation->as<UnionAll>()) {
      for (const RelationPtr& input : unionAll->inputs) {
        for (std::size_t i = 0; i < unionAll->fields.size(); ++i) {
          definitions_[unionAll->fields[i].id].push_back(input->as<Select>()->outputs[i].value);
        }
      }
    }
  });
}

void Lineage::addSources(const ExprPtr& value, std::set<std::string>& sources) const {
  ColumnSet seen;
  Exprs open{value};
  while (!open.empty()) {
    base::checkpoint();
    const ColumnSet columns = columnsOf(open.back());
    open.pop_back();
    for (const ColumnId id : columns) {
      if (const auto source = sources_.find(id); source != sources_.end()) {
        sources.insert(source->second);
      } else if (const auto found = definitions_.find(id); found != definitions_.end() && seen.insert(id).second) {
        open.insert(open.end(), found->second.begin(), found->second.end());
      }
    }
  }
}

}  // namespace coa::relational
