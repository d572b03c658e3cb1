#include "pg/fdw/matches.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "pg/bridge/errors.h"
#include "pg/fdw/limits.h"

extern "C" {
#include <catalog/pg_collation.h>
#include <catalog/pg_type.h>
#include <executor/executor.h>
#include <nodes/makefuncs.h>
#include <parser/parse_func.h>
#include <parser/parse_oper.h>
#include <utils/array.h>
#include <utils/datum.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

// The same bytes for the same values. Equal values that are spelled apart stay apart, which is only cautious.
std::string imageOf(TupleTableSlot* row, int first, int end) {
  std::string image;
  for (int i = first; i < end; ++i) {
    const FormData_pg_attribute* type = TupleDescAttr(row->tts_tupleDescriptor, i);
    const std::size_t start = image.size();
    image.resize(start + guarded([&] {
                   return datumEstimateSpace(row->tts_values[i], row->tts_isnull[i], type->attbyval, type->attlen);
                 }));
    char* out = image.data() + start;
    guarded([&] { datumSerialize(row->tts_values[i], row->tts_isnull[i], type->attbyval, type->attlen, &out); });
  }
  return image;
}

Node* arrayOf(ArrayBuildState* values) {
  return reinterpret_cast<Node*>(makeConst(get_array_type(values->element_type), -1,
                                           get_typcollation(values->element_type), -1,
                                           makeMdArrayResult(values, values->nelems > 0 ? 1 : 0, &values->nelems,
                                                             std::array{1}.data(), CurrentMemoryContext, false),
                                           false, false));
}

Node* isAmong(Var* column, ArrayBuildState* values) {
  ScalarArrayOpExpr among{.xpr = {T_ScalarArrayOpExpr}, .useOr = true, .args = listOf({column, arrayOf(values)})};
  get_sort_group_operators(column->vartype, false, true, false, nullptr, &among.opno, nullptr, nullptr);
  const std::span nulls(values->dnulls, values->nelems);
  if (std::ranges::find(nulls, true) == nulls.end()) {
    return static_cast<Node*>(copyObjectImpl(&among));
  }
  NullTest isNull{.xpr = {T_NullTest}, .arg = &column->xpr, .nulltesttype = IS_NULL};
  return static_cast<Node*>(copyObjectImpl(make_orclause(listOf({&among, &isNull}))));
}

// `keys` has each dimension, and after it the array of its values.
Node* lookUp(ArrayBuildState* results, Oid collation, List* keys) {
  if (keys == NIL) {
    return reinterpret_cast<Node*>(makeConst(results->element_type, -1, collation, results->typlen,
                                             results->nelems > 0 ? results->dvalues[0] : 0,
                                             results->nelems == 0 || results->dnulls[0], results->typbyval));
  }
  const Oid function =
      LookupFuncName(listOf({makeString(pstrdup("coa_runtime")), makeString(pstrdup("look_up"))}), -1, nullptr, false);
  FuncExpr* call = makeFuncExpr(function, results->element_type, lcons(arrayOf(results), list_copy(keys)), InvalidOid,
                                InvalidOid, COERCE_EXPLICIT_CALL);
  CollateExpr collated{.xpr = {T_CollateExpr}, .arg = &call->xpr, .collOid = collation};
  return static_cast<Node*>(OidIsValid(collation) ? copyObjectImpl(&collated) : call);
}

// Plan nodes expect what they allocate to last as long as the query.
TupleTableSlot* nextOuterRow(PlanState* outer) {
  MemoryContext own = MemoryContextSwitchTo(outer->state->es_query_cxt);
  TupleTableSlot* row = ExecProcNode(outer);
  MemoryContextSwitchTo(own);
  return row;
}

struct MatchedRows {
  std::vector<ArrayBuildState*> columns;  // The outer plan's, and then one that is always true.
  bool repeats = false;
};

MatchedRows collectRows(PlanState* outer, int keyCount) {
  TupleDesc types = ExecGetResultType(outer);
  MatchedRows rows;
  for (int i = 0; i <= types->natts; ++i) {
    const Oid type = i < types->natts ? TupleDescAttr(types, i)->atttypid : BOOLOID;
    rows.columns.push_back(guarded([type] { return initArrayResult(type, CurrentMemoryContext, false); }));
  }
  std::unordered_map<std::string, std::string> seen;
  while (true) {
    TupleTableSlot* row = guarded([outer] { return nextOuterRow(outer); });
    if (TupIsNull(row)) {
      return rows;
    }
    guarded([row] { slot_getallattrs(row); });
    const std::string supplied = imageOf(row, keyCount, types->natts);
    const auto [entry, isNew] = seen.try_emplace(imageOf(row, 0, keyCount), supplied);
    if (entry->second != supplied) {
      throw base::Error(sqlstate::kFeatureNotSupported,
                        "cannot aggregate a metric over a join that multiplies its rows")
          .withDetail("A row of the metric view joins several rows that differ in what is grouped or aggregated.")
          .withHint("Aggregate the view in a subquery first, and join the result.");
    }
    if (seen.size() > kMostMatchedValues) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "a join or subquery matches more than " +
                                                             std::to_string(kMostMatchedValues) +
                                                             " combinations of a metric view's dimensions")
          .withHint("Write the condition on the view's own columns, or join on a coarser dimension.");
    }
    rows.repeats |= !isNew;
    for (int i = 0; isNew && i <= types->natts; ++i) {
      ArrayBuildState* column = rows.columns[i];
      const bool isOuter = i < types->natts;
      guarded([&] {
        accumArrayResult(column, isOuter ? row->tts_values[i] : BoolGetDatum(true), isOuter && row->tts_isnull[i],
                         column->element_type, CurrentMemoryContext);
      });
    }
  }
}

}  // namespace

Matches readMatches(PlanState* outer, const List* dimensions) {
  const int keyCount = list_length(dimensions);
  const MatchedRows rows = collectRows(outer, keyCount);
  TupleDesc types = ExecGetResultType(outer);
  Matches matches{.repeatsRows = rows.repeats};
  List* keys = NIL;
  // One test for each dimension, which an index can serve, and one more for their combination.
  for (int i = 0; i < keyCount; ++i) {
    matches.conditions.push_back(guarded([&] {
      const FormData_pg_attribute* type = TupleDescAttr(types, i);
      Var* column = makeVar(kViewColumn, static_cast<AttrNumber>(list_nth_int(dimensions, i)), type->atttypid,
                            type->atttypmod, type->attcollation, 0);
      keys = list_concat(keys, listOf({column, arrayOf(rows.columns[i])}));
      return isAmong(column, rows.columns[i]);
    }));
  }
  if (keyCount != 1) {
    matches.conditions.push_back(guarded([&] { return lookUp(rows.columns.back(), InvalidOid, keys); }));
  }
  for (int i = keyCount; i < types->natts; ++i) {
    matches.outsideValues.push_back(
        guarded([&] { return lookUp(rows.columns[i], TupleDescAttr(types, i)->attcollation, keys); }));
  }
  return matches;
}

}  // namespace coa::pg
