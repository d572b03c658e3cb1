#include <algorithm>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/guard/guard.h"
#include "pg/guard/relations.h"
#include "pg/guard/tree.h"

extern "C" {
#include <access/htup_details.h>
#include <executor/executor.h>
#include <funcapi.h>
#include <mb/pg_wchar.h>
#include <rewrite/rewriteHandler.h>
#include <tcop/tcopprot.h>
#include <utils/builtins.h>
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

// The executor calls this as C.
struct JsonRowReceiver {
  DestReceiver callbacks;
  const std::vector<std::string>* names;
  const std::function<bool(std::string_view)>* consume;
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
  const bool wantsMore = atBoundary([&] { return (*receiver.consume)(textOf(json)); });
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

}  // namespace

void streamJsonRows(const CheckedSql& checked, const std::function<bool(std::string_view)>& consume) {
  const std::vector<std::string> names = uniqueColumnNames(*checked.query);
  const auto nothingToFree = [](DestReceiver* /*self*/) {};
  JsonRowReceiver receiver{
      {receiveJsonRow, startJsonRows, nothingToFree, nothingToFree, DestTuplestore}, &names, &consume};
  guarded([&] {
    receiver.rowMemory = AllocSetContextCreate(CurrentMemoryContext, "coa guarded row", ALLOCSET_DEFAULT_SIZES);
    runCheckedTree(checked, &receiver.callbacks);
  });
}

}  // namespace coa::pg
