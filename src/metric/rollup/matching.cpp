#include "metric/rollup/matching.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/cancellation.h"
#include "metric/rollup/block_match.h"
#include "metric/rollup/store.h"

namespace coa::metric::rollup {
namespace {

namespace rel = relational;

class RollupReader {
 public:
  RollupReader(const Store& store, std::vector<StoredTable> tables, Context& context)
      : store_(store), tables_(std::move(tables)), context_(context) {}

  // A block that is read twice stays one block.
  rel::RelationPtr rewritten(const rel::RelationPtr& relation) {
    base::checkpoint();
    rel::RelationPtr& result = done_[relation.get()];
    if (result) {
      return result;
    }
    const auto rewrite = [this](const rel::RelationPtr& input) { return rewritten(input); };
    if (const auto* block = relation->as<rel::Select>()) {
      std::optional<rel::Select> select = isReadOfTable(*block) ? fromRollup(*block) : std::nullopt;
      if (!select) {
        rel::rewriteInputs(select.emplace(*block), rewrite);
      }
      return result = rel::makeRelation(std::move(*select));
    }
    if (const auto* all = relation->as<rel::UnionAll>()) {
      rel::UnionAll copy = *all;
      std::ranges::transform(copy.inputs, copy.inputs.begin(), rewrite);
      return result = rel::makeRelation(std::move(copy));
    }
    return result = relation;
  }

  std::vector<std::string> used() const { return {used_.begin(), used_.end()}; }

 private:
  std::optional<rel::Select> fromRollup(const rel::Select& block) {
    const Speller speller(block);
    for (const StoredTable& stored : tables_) {
      Shape shape = shapeFrom(stored.shape);
      const schema::TablePtr table = shape.inputs == speller.inputs() ? context_.catalog.table(stored.table) : nullptr;
      if (!table || !table->readable || table->columns.size() != shape.keys.size() + shape.totals.size()) {
        continue;
      }
      std::optional<rel::Select> result =
          matchBlock(block, speller, std::move(shape), context_.ids.scan(table), context_);
      if (result && store_.serves(stored)) {
        used_.insert(stored.rollup);
        return result;
      }
    }
    return std::nullopt;
  }

  const Store& store_;
  std::vector<StoredTable> tables_;
  Context& context_;
  std::map<const rel::Relation*, rel::RelationPtr> done_;
  std::set<std::string> used_;
};

}  // namespace

std::vector<std::string> useRollups(rel::RelationPtr& query, Context& context) {
  const auto* store = dynamic_cast<const Store*>(&context.catalog);
  std::vector<StoredTable> tables =
      store != nullptr ? store->tablesOf(context.library.version().info().namespaceName) : std::vector<StoredTable>();
  if (tables.empty()) {
    return {};
  }
  RollupReader reader(*store, std::move(tables), context);
  query = reader.rewritten(query);
  return reader.used();
}

}  // namespace coa::metric::rollup
