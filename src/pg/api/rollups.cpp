// The parts of filling a rollup that SQL cannot do.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/cancellation.h"
#include "metric/rollup/planning.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/bridge/snapshot.h"
#include "pg/bridge/spi.h"
#include "pg/catalog/version.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/result_types.h"
#include "pg/fdw/expressions.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"

extern "C" {
#include <access/table.h>
#include <access/tableam.h>
#include <access/transam.h>
#include <catalog/pg_proc.h>
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <executor/tstoreReceiver.h>
#include <miscadmin.h>
#include <parser/parse_coerce.h>
#include <utils/builtins.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace coa::pg {
namespace {

base::Error changesByItself(const std::string& what) {
  return base::Error(sqlstate::kFeatureNotSupported, "cannot make a rollup of what depends on " + what)
      .withDetail("Its value can change while the tables stay the same.");
}

bool isZoned(Node* value) {
  const Oid type = guarded([value] { return getBaseType(exprType(value)); });
  return type == TIMESTAMPTZOID || type == TIMETZOID;
}

// The columns and settings that the values of an analysed query depend on.
class RollupInputs {
 public:
  void visit(Node* node) {
    base::checkpoint();
    if (IsA(node, SQLValueFunction)) {
      throw changesByItself("the current time or role");
    }
    if (IsA(node, Query)) {
      noteTables(as<Query>(node));
    } else if (IsA(node, FuncExpr)) {
      noteCall(node, as<FuncExpr>(node).funcid, as<FuncExpr>(node).args);
    } else if (IsA(node, OpExpr) || IsA(node, DistinctExpr) || IsA(node, NullIfExpr)) {
      noteCall(node, as<OpExpr>(node).opfuncid, as<OpExpr>(node).args);
    } else if (IsA(node, ScalarArrayOpExpr)) {
      noteCall(node, as<ScalarArrayOpExpr>(node).opfuncid, as<ScalarArrayOpExpr>(node).args);
    } else if (IsA(node, CoerceViaIO)) {
      noteFormats(node, {reinterpret_cast<Node*>(as<CoerceViaIO>(node).arg)});
    } else if (IsA(node, Const) && guarded([node] { return TypeCategory(exprType(node)); }) == TYPCATEGORY_DATETIME) {
      noteFormats(node, {});
    }
    for (Node* child : childrenOf(node)) {
      visit(child);
    }
  }

  const schema::ExposedColumns& sources() const { return sources_; }
  const nlohmann::json& settings() const { return settings_; }

 private:
  void noteTables(const Query& query) {
    for (RangeTblEntry* entry : elementsOf<RangeTblEntry>(query.rtable)) {
      if (const Oid table = entry->relid; entry->rtekind == RTE_RELATION) {
        std::set<std::string>& columns = sources_[nameOfRelation(table)];
        for (const AttrNumber number : columnsRead(query, *entry)) {
          columns.insert(nameOfColumn(table, number));
        }
      }
    }
  }

  // A stable built-in function that takes arguments depends on settings alone, but for these two.
  void noteCall(Node* call, Oid function, const List* arguments) {
    if (guarded([function] { return func_volatile(function); }) == PROVOLATILE_IMMUTABLE) {
      return;
    }
    const std::string_view name = guarded([function] { return builtInName(function); });
    if (name.empty() || arguments == NIL || name == "current_setting" ||
        (name == "age" && list_length(arguments) == 1)) {
      throw changesByItself(guarded([function] { return get_func_name(function); }) + std::string("()"));
    }
    noteFormats(call, elementsOf<Node>(arguments));
  }

  void noteFormats(Node* result, const std::vector<Node*>& arguments) {
    std::vector names = {"DateStyle", "IntervalStyle", "lc_monetary", "lc_numeric", "lc_time"};
    if (isZoned(result) || std::ranges::any_of(arguments, isZoned)) {
      names.push_back("TimeZone");
    }
    for (const char* name : names) {
      settings_[name] = guarded([name] { return GetConfigOption(name, false, false); });
    }
  }

  schema::ExposedColumns sources_;
  nlohmann::json settings_ = nlohmann::json::object();
};

// coa's owner analyses the table, which would run the functions of a user's range type.
void checkStorable(Oid type) {
  const bool isPlain = guarded([type] {
    const char kind = get_typtype(type);
    return kind != TYPTYPE_PSEUDO &&
           (type < FirstNormalObjectId || kind == TYPTYPE_ENUM || (kind == TYPTYPE_BASE && !type_is_array(type)));
  });
  if (!isPlain) {
    throw base::Error(sqlstate::kFeatureNotSupported, std::string("cannot store values of type ") + guarded([type] {
                                                        return format_type_be(type);
                                                      }) + " in a rollup");
  }
}

nlohmann::json describeTable(const metric::rollup::TablePlan& plan) {
  Query* query = analysed(plan.sql);
  RollupInputs inputs;
  inputs.visit(reinterpret_cast<Node*>(query));
  nlohmann::json table = {
      {"shape", nlohmann::json::parse(plan.shape)}, {"sql", plan.sql}, {"settings", inputs.settings()}};
  TupleDesc types = resultTypesOf(*query);
  for (int i = 0; i < types->natts; ++i) {
    const FormData_pg_attribute& column = *TupleDescAttr(types, i);
    checkStorable(column.atttypid);
    table["columns"].push_back({{"name", NameStr(column.attname)}, {"type", columnTypeSql(column)}});
  }
  for (const auto& [source, columns] : inputs.sources()) {
    table["sources"].push_back({{"schema", source.schema}, {"name", source.name}, {"columns", columns}});
  }
  return table;
}

// With no executor, so that nothing but the insertion is done with the owner's rights. The table has no index.
void insertRows(Relation table, Tuplestorestate* rows) {
  TupleTableSlot* row = MakeSingleTupleTableSlot(RelationGetDescr(table), &TTSOpsMinimalTuple);
  while (tuplestore_gettupleslot(rows, true, false, row)) {
    CHECK_FOR_INTERRUPTS();
    simple_table_tuple_insert(table, row);
  }
  ExecDropSingleTupleTableSlot(row);
}

}  // namespace

COA_FUNCTION(coa_plan_rollup) {
  metric::Query query{.metrics = textArray(fcinfo, 0), .dimensions = textArray(fcinfo, 1)};
  readMetricOptions(optionalJson(fcinfo, 2), query);
  const auto version = openVersion(optionalText(fcinfo, 3), AccessLevel::Steward);
  const RoleScope asCaller(RoleScope::As::Caller);
  GuardedCatalog catalog(false);
  std::set<nlohmann::json> tables;
  for (const metric::rollup::TablePlan& plan : metric::rollup::planTables(query, libraryOf(version), catalog)) {
    tables.insert(describeTable(plan));
  }
  return jsonbDatum(nlohmann::json(tables).dump());
}

COA_FUNCTION(coa_fill_rollup_table) {
  const std::string sql(requiredText(fcinfo, 1, "query"));
  Tuplestorestate* rows = guarded([] { return tuplestore_begin_heap(false, false, work_mem); });
  MemoryContext memory = CurrentMemoryContext;
  {
    const RoleScope asCaller(RoleScope::As::Caller);
    const SpiConnection connection;
    guardedQuery([&] {
      SPIExecuteOptions options{.read_only = true, .dest = CreateDestReceiver(DestTuplestore)};
      SetTuplestoreDestReceiverParams(options.dest, rows, memory, true, nullptr, nullptr);
      SPI_execute_extended(sql.c_str(), &options);
    });
  }
  return guarded([&] {
    const int64 count = tuplestore_tuple_count(rows);
    Relation table = table_open(PG_GETARG_OID(0), RowExclusiveLock);
    insertRows(table, rows);
    table_close(table, NoLock);
    tuplestore_end(rows);
    return Int64GetDatum(count);
  });
}

}  // namespace coa::pg
