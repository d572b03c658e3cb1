#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "relational/keys.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

void redirectScan(const Scan& from, const Scan& to, Substitution& substitution) {
  for (int i = 0; i < static_cast<int>(from.table->columns.size()); ++i) {
    substitution[from.firstColumn + i] = to.columnAt(i);
  }
  substitution[from.rowNumberId()] = column(to.rowNumberId(), TypeKind::BigInt);
}

// The scans seen so far, by the values that their keys are known to have.
class KnownRows {
 public:
  explicit KnownRows(const Equalities& equalities) : equalities_(equalities) {}

  void add(const RelationPtr& input) {
    if (const auto* scan = input->as<Scan>()) {
      for (const std::vector<int>& key : keysOf(*scan)) {
        rows_.try_emplace({scan->table.get(), equalities_.classesOf(*scan, key)}, input);
      }
    }
  }

  // If the input is a row already seen, says where to read its columns instead.
  bool redirect(const RelationPtr& input, Substitution& substitution) const {
    const auto* scan = input->as<Scan>();
    return scan != nullptr && std::ranges::any_of(keysOf(*scan), [&](const std::vector<int>& key) {
             const auto found = rows_.find({scan->table.get(), equalities_.classesOf(*scan, key)});
             if (found != rows_.end()) {
               redirectScan(*scan, *found->second->as<Scan>(), substitution);
             }
             return found != rows_.end();
           });
  }

 private:
  const Equalities& equalities_;
  std::map<std::pair<const schema::Table*, std::vector<int>>, RelationPtr> rows_;
};

}  // namespace

void removeSelfJoins(Select& select) {
  // Merging two rows makes their other columns equal, which can reveal more.
  for (bool changed = true; changed && select.from.size() > 1;) {
    base::checkpoint();
    Equalities equalities;
    equalities.add(select.where);
    KnownRows rows(equalities);
    Substitution substitution;
    changed = std::erase_if(select.from, [&](const RelationPtr& input) {
                const bool repeated = rows.redirect(input, substitution);
                if (!repeated) {
                  rows.add(input);
                }
                return repeated;
              }) > 0;
    substitute(select, substitution);
  }
}

bool borrowOuterRows(Select& inner, const Select& outer) {
  const std::size_t before = inner.from.size();
  for (bool changed = true; changed;) {
    base::checkpoint();
    Equalities equalities;
    equalities.add(outer.where);
    equalities.add(inner.where);
    KnownRows rows(equalities);
    forEachInput(outer, [&](const RelationPtr& input) { rows.add(input); });
    Substitution substitution;
    changed =
        std::erase_if(inner.from, [&](const RelationPtr& input) { return rows.redirect(input, substitution); }) > 0;
    substitute(inner, substitution);
  }
  return inner.from.size() < before;
}

}  // namespace coa::relational
