#include <algorithm>

#include "base/cancellation.h"
#include "relational/keys.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

// Whether equal values are the same value, so that one column can stand in for the other.
bool areInterchangeable(const Type& child, const Type& parent) {
  const bool exact = !child.detail && !parent.detail && !child.isFloat() && child.kind != TypeKind::Interval &&
                     child.kind != TypeKind::Jsonb;
  return (child == parent && exact) || (child.isInteger() && parent.isInteger() && child.kind <= parent.kind);
}

// The child's columns in place of the parent's, if they are joined along this key and nothing else of the parent is
// used.
std::optional<Substitution> standIns(const Scan& child, const schema::ForeignKey& key, const Scan& parent,
                                     const Equalities& equalities, const ColumnSet& used) {
  Substitution substitution;
  for (std::size_t i = 0; i < key.columns.size(); ++i) {
    const std::optional<int> index = parent.table->find(key.parentColumns[i]);
    if (!index) {
      return std::nullopt;
    }
    const ExprPtr from = parent.columnAt(*index);
    const ExprPtr to = child.columnAt(key.columns[i]);
    if (equalities.classOf(from->id) != equalities.classOf(to->id) || !areInterchangeable(to->type, from->type)) {
      return std::nullopt;
    }
    substitution[from->id] = cast(to, from->type);
  }
  for (ColumnId id = parent.firstColumn; id <= parent.rowNumberId(); ++id) {
    if (used.contains(id) && !substitution.contains(id)) {
      return std::nullopt;
    }
  }
  return substitution;
}

bool removeOneParent(Select& select) {
  Equalities equalities;
  equalities.add(select.where);
  const ColumnSet used = columnsOf(select);
  for (const RelationPtr& childInput : select.from) {
    const auto* child = childInput->as<Scan>();
    for (std::size_t k = 0; child != nullptr && k < child->table->foreignKeys.size(); ++k) {
      base::checkpoint();
      const schema::ForeignKey& key = child->table->foreignKeys[k];
      for (auto input = select.from.begin(); input != select.from.end(); ++input) {
        const auto* parent = (*input)->as<Scan>();
        if (parent == nullptr || parent == child || parent->table->name != key.parent) {
          continue;
        }
        if (const std::optional<Substitution> substitution = standIns(*child, key, *parent, equalities, used)) {
          select.from.erase(input);
          substitute(select, *substitution);
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace

void removeForeignKeyJoins(Select& select) {
  while (select.from.size() > 1 && removeOneParent(select)) {
  }
}

}  // namespace coa::relational
