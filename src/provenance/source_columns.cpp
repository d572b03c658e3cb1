#include "provenance/source_columns.h"

#include <algorithm>

#include "mapping/rule_shape.h"
#include "metric/binder.h"
#include "metric/compiler.h"
#include "metric/row_translator.h"
#include "relational/traversal.h"

namespace coa::provenance {
namespace {

// Which of an opaque query's columns feed which of its results is not known, so they all count.
void addOpaqueQuery(const mapping::SqlQuery& query, SourceColumns& sources) {
  for (const schema::TableName& table : query.tables) {
    sources.insert({table, ""});
  }
  for (const mapping::ColumnReference& column : query.reads) {
    sources.insert({query.tables.at(column.table), column.name});
  }
}

void addColumnsRead(const relational::RelationPtr& tree, SourceColumns& sources) {
  relational::ColumnSet read;
  std::vector<relational::RelationPtr> scans;
  relational::forEachRelation(tree, [&](const relational::RelationPtr& relation) {
    relational::forEachExpr(*relation, [&](const relational::ExprPtr& value) {
      const relational::ColumnSet columns = relational::columnsOf(value);
      read.insert(columns.begin(), columns.end());
    });
    if (const auto* scan = relation->as<relational::Scan>(); scan != nullptr && scan->table->sql.empty()) {
      scans.push_back(relation);
    }
  });
  for (const relational::RelationPtr& relation : scans) {
    const relational::Scan& scan = *relation->as<relational::Scan>();
    sources.insert({scan.table->name, ""});
    for (std::size_t i = 0; i < scan.table->columns.size(); ++i) {
      if (read.contains(scan.firstColumn + static_cast<int>(i))) {
        sources.insert({scan.table->name, scan.table->columns[i].name});
      }
    }
  }
}

relational::RelationPtr treeOf(const metric::Query& query, metric::Library& library, schema::Catalog& catalog) {
  metric::Context context(query, library, catalog);
  context.isCheck = true;
  context.needsParameters = false;
  return metric::compile(context).relation;
}

}  // namespace

SourceColumns sourcesOfRule(const mapping::Rule& rule) {
  const mapping::RuleShape shape = mapping::shapeOf(rule);
  std::vector<mapping::Cell> cells = shape.object.cells.empty() ? shape.subject.cells : shape.object.cells;
  for (const auto& [left, right] : shape.joins) {
    cells.insert(cells.end(), {left, right});
  }
  for (const mapping::Formula& condition : shape.conditions) {
    std::ranges::copy(condition.cells, std::back_inserter(cells));
  }
  SourceColumns sources;
  for (const mapping::RowSource& source : shape.sources) {
    if (source.query != nullptr) {
      addOpaqueQuery(*source.query, sources);
    } else {
      sources.insert({source.table, ""});
    }
  }
  for (const mapping::Cell& cell : cells) {
    if (const mapping::RowSource& source = shape.sources.at(cell.source); source.query == nullptr) {
      sources.insert({source.table, cell.column});
    }
  }
  return sources;
}

SourceColumns sourcesOfMetric(const std::string& name, metric::Library& library, schema::Catalog& catalog) {
  metric::Query query{.metrics = {name}};
  const auto addOverTime = [&](SourceColumns& sources) {
    query.dimensions = {std::string(metric::kMetricTime)};
    addColumnsRead(treeOf(query, library, catalog), sources);
  };
  SourceColumns sources;
  if (library.named(name).definition.timeColumn) {
    addOverTime(sources);
    return sources;
  }
  try {
    addColumnsRead(treeOf(query, library, catalog), sources);
  } catch (const base::Error&) {
    addOverTime(sources);  // A window has a value only over time.
  }
  return sources;
}

}  // namespace coa::provenance
