#include "pg/guard/mapping_source.h"

#include <algorithm>

#include "pg/bridge/errors.h"
#include "pg/guard/deparse.h"
#include "pg/guard/relations.h"
#include "pg/guard/take_apart.h"
#include "pg/guard/tree.h"
#include "schema/quoting.h"
#include "text/names.h"

extern "C" {
#include <catalog/namespace.h>
#include <nodes/value.h>
#include <parser/parsetree.h>
}

namespace coa::pg {
namespace {

// A fault of the SQL becomes an error that the importer can add the document's line to. A cancel stays what it is.
void inSandboxBlamingSql(const std::function<void()>& work) {
  try {
    inSandbox(work);
  } catch (const ServerError& error) {
    base::Error own = error.asOwn();
    const std::string kind = own.sqlState().substr(0, 2);
    if (kind != "42" && kind != "22" && kind != "23" && kind != "3F" && kind != "0A") {
      throw;
    }
    std::string detail = own.detail();
    if (const int position = error.data()->internalpos; position > 0) {
      detail += (detail.empty() ? "" : " ") + ("It is at character " + std::to_string(position) + " of the SQL query.");
    }
    throw std::move(own).withDetail(detail);
  }
}

void addTablesRead(Node* node, mapping::SqlQuery& described) {
  for (RangeTblEntry* entry : elementsOf<RangeTblEntry>(IsA(node, Query) ? as<Query>(node).rtable : NIL)) {
    if (entry->rtekind == RTE_RELATION) {
      for (const AttrNumber number : columnsRead(as<Query>(node), *entry)) {
        described.reads.push_back({described.tables.size(), nameOfColumn(entry->relid, number)});
      }
      described.tables.push_back(nameOfRelation(entry->relid));
    }
  }
  for (Node* child : childrenOf(node)) {
    addTablesRead(child, described);
  }
}

using KeyNames = std::vector<std::string>;

// Empty unless each of the clauses is an output column.
KeyNames outputsNamedBy(const List* clauses, const std::vector<TargetEntry*>& outputs) {
  KeyNames names;
  for (const SortGroupClause* clause : elementsOf<SortGroupClause>(clauses)) {
    const auto found = std::ranges::find(outputs, clause->tleSortGroupRef, &TargetEntry::ressortgroupref);
    if (found == outputs.end()) {
      return {};
    }
    names.emplace_back((*found)->resname);
  }
  return names;
}

std::vector<KeyNames> keysOfQuery(const Query& query, const std::vector<TargetEntry*>& outputs) {
  std::vector<KeyNames> keys;
  // A set-returning function can repeat a row after grouping and after DISTINCT ON.
  if (!query.hasTargetSRFs || !query.hasDistinctOn) {
    keys.push_back(outputsNamedBy(query.distinctClause, outputs));
  }
  if (!query.hasTargetSRFs && query.groupingSets == NIL) {
    keys.push_back(outputsNamedBy(query.groupClause, outputs));
  }
  if (query.setOperations != nullptr && !as<SetOperationStmt>(query.setOperations).all) {
    KeyNames& all = keys.emplace_back();
    for (const TargetEntry* output : outputs) {
      all.emplace_back(output->resname);
    }
  }
  std::erase(keys, KeyNames());
  return keys;
}

mapping::SqlQuery describeOpaque(Query& query) {
  mapping::SqlQuery described{.text = deparseQuery(query), .opaque = true};
  std::vector<TargetEntry*> outputs = elementsOf<TargetEntry>(query.targetList);
  std::erase_if(outputs, [](const TargetEntry* target) { return target->resjunk; });
  std::vector<std::string> converted;
  bool needsConversion = false;
  for (const TargetEntry* output : outputs) {
    const PlainType type = plainTypeOf(&as<Node>(output->expr));
    const std::string name = schema::quoteIdentifier(output->resname);
    described.columns.push_back({output->resname, {.type = type.kind}});
    converted.push_back("q." + name + (type.conversion.empty() ? "" : type.conversion + " AS " + name));
    needsConversion |= !type.conversion.empty();
  }
  if (needsConversion) {
    described.text = "SELECT " + text::joinWords(converted, ", ") + " FROM (" + described.text + ") AS q";
  }
  described.keys = keysOfQuery(query, outputs);
  addTablesRead(&as<Node>(&query), described);
  return described;
}

}  // namespace

std::optional<mapping::SourceTable> GuardedSource::findTable(const std::vector<std::string>& parts) {
  std::optional<mapping::SourceTable> table;
  inSandboxBlamingSql([&] {
    const Oid relation = guarded([&] {
      List* name = NIL;
      for (const std::string& part : parts) {
        name = lappend(name, makeString(pstrdup(part.c_str())));
      }
      return RangeVarGetRelid(makeRangeVarFromNameList(name), AccessShareLock, true);
    });
    if (OidIsValid(relation)) {
      checkRelation(relation, {});
      table = {nameOfRelation(relation), {}};
      for (auto& [number, name] : columnsOfRelation(relation)) {
        table->columns.push_back(std::move(name));
      }
    }
  });
  return table;
}

mapping::SqlQuery GuardedSource::describeQuery(const std::string& sql) {
  mapping::SqlQuery described;
  inSandboxBlamingSql([&] {
    Query& query = *checkSql(sql, {}).query;
    fixDeparseSettings();
    if (std::optional<mapping::SqlQuery> parts = takeApart(query)) {
      described = std::move(*parts);
      described.text = deparseQuery(query);
    } else {
      described = describeOpaque(query);
    }
  });
  return described;
}

}  // namespace coa::pg
