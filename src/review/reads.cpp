#include "review/reads.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "mapping/rules.h"
#include "review/outline.h"

namespace coa::review {
namespace {

void addReferences(const std::vector<mapping::ColumnReference>& columns, const mapping::SqlQuery& query, Reads& reads) {
  for (const mapping::ColumnReference& column : columns) {
    reads.insert({query.tables[column.table], column.name});
  }
}

void addTableReads(const mapping::RuleTable& table, Reads& reads) {
  if (!table.query) {
    reads.insert({table.name, ""});
    return;
  }
  const mapping::SqlQuery& query = *table.query;
  std::ranges::for_each(query.tables, [&](const schema::TableName& name) { reads.insert({name, ""}); });
  addReferences(query.reads, query, reads);
  for (const auto& [left, right] : query.joins) {
    addReferences({left, right}, query, reads);
  }
  for (const mapping::SqlFragment& condition : query.conditions) {
    addReferences(condition.columns, query, reads);
  }
}

void addColumnReads(const mapping::RuleTable& table, const std::string& name, Reads& reads) {
  if (!table.query) {
    reads.insert({table.name, name});
    return;
  }
  const auto output = std::ranges::find(table.query->columns, name, &mapping::QueryColumn::name);
  if (output != table.query->columns.end()) {
    addReferences(output->value.columns, *table.query, reads);
  }
}

}  // namespace

void addReads(const mapping::Rule& rule, Reads& reads) {
  for (const mapping::RuleTable& table : rule.tables) {
    addTableReads(table, reads);
    for (const mapping::JoinCondition& condition : table.joinToFirst) {
      addColumnReads(rule.tables[0], condition.child, reads);
      addColumnReads(table, condition.parent, reads);
    }
  }
  for (const mapping::RuleTerm* term :
       {&rule.subject, &rule.predicate, &rule.object, rule.graph ? &*rule.graph : nullptr}) {
    if (term != nullptr && term->map.source == mapping::TermMap::Source::Column) {
      addColumnReads(rule.tables[term->table], term->map.value, reads);
    } else if (term != nullptr && term->parsed) {
      for (const std::string& column : term->parsed->columns) {
        addColumnReads(rule.tables[term->table], column, reads);
      }
    }
  }
}

void forEachMap(const std::shared_ptr<const base::Version>& version,
                const std::function<void(const mapping::Rules&)>& use) {
  mapping::RuleIndex index(version);
  mapping::Rules ofMap;
  for (const mapping::Rule* rule : index.all()) {
    base::checkpoint();
    if (!ofMap.empty() && ofMap.front()->origin != rule->origin) {
      use(std::exchange(ofMap, {}));
    }
    const bool isOfStoredGraph = rule->predicates != nullptr;
    if (!isOfStoredGraph) {
      ofMap.push_back(rule);
    }
  }
  if (!ofMap.empty()) {
    use(ofMap);
  }
}

std::map<ColumnRead, Readers> readersOf(const std::shared_ptr<const base::Version>& version) {
  const auto isConstant = [](const mapping::RuleTerm& term) {
    return term.map.source == mapping::TermMap::Source::Constant;
  };
  std::map<ColumnRead, Readers> readers;
  forEachMap(version, [&](const mapping::Rules& rules) {
    std::set<std::string> classes;
    for (const mapping::Rule* rule : rules) {
      if (mapping::isConstantIri(rule->predicate, rdf::kType) && isConstant(rule->object)) {
        classes.insert(localNameOf(rule->object.map.value));
      }
    }
    for (const mapping::Rule* rule : rules) {
      Reads reads;
      addReads(*rule, reads);
      for (const ColumnRead& read : reads) {
        Readers& of = readers[read];
        of.classes.insert(classes.begin(), classes.end());
        if (isConstant(rule->predicate) && !mapping::isConstantIri(rule->predicate, rdf::kType)) {
          of.properties.insert(localNameOf(rule->predicate.map.value));
        }
      }
    }
  });
  return readers;
}

}  // namespace coa::review
