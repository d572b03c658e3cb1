#include <algorithm>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/snapshot.h"
#include "pg/guard/guard.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"

extern "C" {
#include <access/htup_details.h>
#include <executor/executor.h>
#include <funcapi.h>
#include <mb/pg_wchar.h>
#include <nodes/nodeFuncs.h>
#include <rewrite/rewriteHandler.h>
#include <tcop/tcopprot.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/snapmgr.h>
}

namespace coa::pg {
namespace {

std::string clippedName(const std::string& name, std::size_t bytes) {
  return name.substr(0, pg_mbcliplen(name.data(), static_cast<int>(name.size()), static_cast<int>(bytes)));
}

// A JSON object would keep only one of two members with the same name.
std::vector<std::string> uniqueColumnNames(const Query& query) {
  std::vector<TargetEntry*> targets = elementsOf<TargetEntry>(query.targetList);
  std::erase_if(targets, [](const TargetEntry* target) { return target->resjunk; });
  std::map<std::string, int> uses;
  for (const TargetEntry* target : targets) {
    ++uses[target->resname];
  }
  std::set<std::string> taken;
  std::map<std::string, int> lastNumbers;
  std::vector<std::string> names;
  for (const TargetEntry* target : targets) {
    const std::string own = target->resname;
    const bool qualified = uses.at(own) > 1 && OidIsValid(target->resorigtbl);
    const std::string stem = qualified ? nameOfRelation(target->resorigtbl).name + '_' + own : own;
    std::string name = clippedName(stem, NAMEDATALEN - 1);
    while ((name != own && uses.contains(name)) || !taken.insert(name).second) {
      name = clippedName(stem, NAMEDATALEN - 8) + '_' + std::to_string(++lastNumbers[stem] + 1);
    }
    names.push_back(std::move(name));
  }
  return names;
}

using RowConsumer = std::function<bool(std::string_view json, const TupleTableSlot& values)>;

// The executor calls this as C.
struct JsonRowReceiver {
  DestReceiver callbacks;
  const std::vector<std::string>* names;
  const RowConsumer* consume;
  MemoryContext rowMemory;
  TupleDesc rowType;
};

void startJsonRows(DestReceiver* self, int /*operation*/, TupleDesc columns) {
  auto& receiver = as<JsonRowReceiver>(self);
  TupleDesc rowType = CreateTupleDescCopy(columns);
  for (int i = 0; i < rowType->natts; ++i) {
    namestrcpy(&TupleDescAttr(rowType, i)->attname, (*receiver.names)[i].c_str());
  }
  rowType->tdtypeid = RECORDOID;
  rowType->tdtypmod = -1;
  receiver.rowType = BlessTupleDesc(rowType);
}

bool receiveJsonRow(TupleTableSlot* slot, DestReceiver* self) {
  const auto& receiver = as<JsonRowReceiver>(self);
  slot_getallattrs(slot);
  MemoryContext outer = MemoryContextSwitchTo(receiver.rowMemory);
  HeapTuple row = heap_form_tuple(receiver.rowType, slot->tts_values, slot->tts_isnull);
  const Datum json = DirectFunctionCall1(row_to_json, HeapTupleGetDatum(row));
  const bool wantsMore = atBoundary([&] { return (*receiver.consume)(textOf(json), *slot); });
  MemoryContextSwitchTo(outer);
  MemoryContextReset(receiver.rowMemory);
  return wantsMore;
}

void runCheckedTree(const CheckedSql& checked, DestReceiver* destination) {
  auto* rewritten = static_cast<Query*>(linitial(QueryRewrite(checked.query)));
  PlannedStmt* plan = pg_plan_query(rewritten, checked.text, CURSOR_OPT_PARALLEL_OK, nullptr);
  QueryDesc* run =
      CreateQueryDesc(plan, checked.text, GetActiveSnapshot(), InvalidSnapshot, destination, nullptr, nullptr, 0);
  ExecutorStart(run, 0);
#if PG_VERSION_NUM >= 180000
  ExecutorRun(run, ForwardScanDirection, 0);
#else
  ExecutorRun(run, ForwardScanDirection, 0, true);
#endif
  ExecutorFinish(run);
  ExecutorEnd(run);
  FreeQueryDesc(run);
}

void streamTo(const CheckedSql& checked, const RowConsumer& consume) {
  const std::vector<std::string> names = uniqueColumnNames(*checked.query);
  const auto nothingToFree = [](DestReceiver* /*self*/) {};
  JsonRowReceiver receiver{
      {receiveJsonRow, startJsonRows, nothingToFree, nothingToFree, DestTuplestore}, &names, &consume};
  guardedQuery([&] {
    receiver.rowMemory = AllocSetContextCreate(CurrentMemoryContext, "coa guarded row", ALLOCSET_DEFAULT_SIZES);
    runCheckedTree(checked, &receiver.callbacks);
  });
}

std::optional<std::string> cellOf(const TupleTableSlot& row, int column) {
  if (row.tts_isnull[column]) {
    return std::nullopt;
  }
  return guarded([&] {
    Oid output = InvalidOid;
    bool isVarlena = false;
    getTypeOutputInfo(TupleDescAttr(row.tts_tupleDescriptor, column)->atttypid, &output, &isVarlena);
    return OidOutputFunctionCall(output, row.tts_values[column]);
  });
}

}  // namespace

void streamJsonRows(const CheckedSql& checked, const std::function<bool(std::string_view)>& consume) {
  streamTo(checked, [&](std::string_view json, const TupleTableSlot& /*values*/) { return consume(json); });
}

void streamRows(const CheckedSql& checked, const std::function<bool(base::ResultRow)>& consume) {
  streamTo(checked, [&](std::string_view json, const TupleTableSlot& values) {
    base::ResultRow row{.json = std::string(json)};
    for (int column = 0; column < values.tts_tupleDescriptor->natts; ++column) {
      row.cells.push_back(cellOf(values, column));
    }
    return consume(std::move(row));
  });
}

std::vector<base::ResultColumn> resultColumnsOf(const CheckedSql& checked) {
  std::vector<base::ResultColumn> columns;
  for (std::string& name : uniqueColumnNames(*checked.query)) {
    // The entries that only sort or group come last.
    const auto& target = as<TargetEntry>(list_nth(checked.query->targetList, static_cast<int>(columns.size())));
    columns.push_back({std::move(name), guarded([&] { return format_type_be(exprType(&as<Node>(target.expr))); })});
  }
  return columns;
}

}  // namespace coa::pg
