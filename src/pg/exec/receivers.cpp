// The executor calls these as C, and their errors leave by longjmp: nothing here may have a destructor.

#include "pg/exec/receivers.h"

#include <algorithm>
#include <span>

#include "pg/bridge/errors.h"

extern "C" {
#include <catalog/pg_type.h>
#include <common/shortest_dec.h>
#include <funcapi.h>
#include <parser/parse_coerce.h>
#include <utils/builtins.h>
#include <utils/jsonb.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
}

namespace coa::pg {
namespace {

struct JsonMember {
  std::string_view name;
  int firstColumn;
  int endColumn;
};

struct Receiver {
  DestReceiver callbacks;
  ReturnSetInfo* result;
  std::span<JsonMember> members;  // In the order in which jsonb keeps its keys.
  const RowCallback* callback;
  MemoryContext rowMemory;
};

Receiver& receiverOf(DestReceiver* callbacks) { return *reinterpret_cast<Receiver*>(callbacks); }

void checkRowType(DestReceiver* self, int /*operation*/, TupleDesc actual) {
  TupleDesc expected = receiverOf(self).result->setDesc;
  for (int i = 0; i < expected->natts; ++i) {
    const Oid wanted = TupleDescAttr(expected, i)->atttypid;
    if (i >= actual->natts || !IsBinaryCoercible(TupleDescAttr(actual, i)->atttypid, wanted)) {
      ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
              errmsg("column %d of the query cannot be returned as %s", i + 1, format_type_be(wanted)));
    }
  }
}

bool storeRow(TupleTableSlot* slot, DestReceiver* self) {
  tuplestore_puttupleslot(receiverOf(self).result->setResult, slot);
  return true;
}

JsonbValue jsonString(std::string_view text) {
  JsonbValue value{jbvString, {}};
  value.val.string.len = static_cast<int>(text.size());
  value.val.string.val = const_cast<char*>(text.data());
  return value;
}

JsonbValue jsonNumber(Numeric number) {
  if (numeric_is_nan(number) || numeric_is_inf(number)) {
    const char first = *DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(number)));
    const char* infinity = first == '-' ? "-INF" : "INF";
    return jsonString(first == 'N' ? "NaN" : infinity);
  }
  JsonbValue value{jbvNumeric, {}};
  value.val.numeric = number;
  return value;
}

JsonbValue jsonNumber(const char* digits) {
  return jsonNumber(DatumGetNumeric(
      DirectFunctionCall3(numeric_in, CStringGetDatum(digits), ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1))));
}

JsonbValue jsonValue(Datum datum, Oid type) {
  switch (type) {
    case BOOLOID: {
      JsonbValue value{jbvBool, {}};
      value.val.boolean = DatumGetBool(datum);
      return value;
    }
    case INT2OID:
      return jsonNumber(int64_to_numeric(DatumGetInt16(datum)));
    case INT4OID:
      return jsonNumber(int64_to_numeric(DatumGetInt32(datum)));
    case INT8OID:
      return jsonNumber(int64_to_numeric(DatumGetInt64(datum)));
    case NUMERICOID:
      return jsonNumber(DatumGetNumeric(datum));
    case FLOAT4OID:
      return jsonNumber(float_to_shortest_decimal(DatumGetFloat4(datum)));
    case FLOAT8OID:
      return jsonNumber(double_to_shortest_decimal(DatumGetFloat8(datum)));
    case TEXTOID:
    case VARCHAROID: {
      const varlena* value = PG_DETOAST_DATUM_PACKED(datum);
      return jsonString({VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)});
    }
    default:
      if (const Oid baseType = getBaseType(type); baseType != type) {
        return jsonValue(datum, baseType);
      }
      elog(ERROR, "unexpected type %u in a JSON result", type);
  }
}

bool storeJson(TupleTableSlot* slot, DestReceiver* self) {
  const Receiver& receiver = receiverOf(self);
  MemoryContext outer = MemoryContextSwitchTo(receiver.rowMemory);
  slot_getallattrs(slot);
  JsonbValue object{jbvObject, {}};
  object.val.object.nPairs = static_cast<int>(receiver.members.size());
  JsonbPair* pair = object.val.object.pairs =
      static_cast<JsonbPair*>(palloc(receiver.members.size() * sizeof(JsonbPair)));
  for (const JsonMember& member : receiver.members) {
    *pair = {jsonString(member.name), {jbvNull, {}}, 0};
    for (int i = member.firstColumn; i < member.endColumn && pair->value.type == jbvNull; ++i) {
      if (!slot->tts_isnull[i]) {
        pair->value = jsonValue(slot->tts_values[i], TupleDescAttr(slot->tts_tupleDescriptor, i)->atttypid);
      }
    }
    ++pair;
  }
  Datum value = JsonbPGetDatum(JsonbValueToJsonb(&object));
  bool isNull = false;
  MemoryContextSwitchTo(outer);
  tuplestore_putvalues(receiver.result->setResult, receiver.result->setDesc, &value, &isNull);
  MemoryContextReset(receiver.rowMemory);
  return true;
}

bool callBack(TupleTableSlot* slot, DestReceiver* self) {
  const Receiver& receiver = receiverOf(self);
  MemoryContext outer = MemoryContextSwitchTo(receiver.rowMemory);
  slot_getallattrs(slot);
  atBoundary([&] { (*receiver.callback)(slot->tts_values, slot->tts_isnull); });
  MemoryContextSwitchTo(outer);
  MemoryContextReset(receiver.rowMemory);
  return true;
}

Receiver* newReceiver(ReturnSetInfo* result, bool (*receive)(TupleTableSlot*, DestReceiver*)) {
  auto* receiver = static_cast<Receiver*>(palloc0(sizeof(Receiver)));
  const auto nothingToFree = [](DestReceiver* /*self*/) {};
  receiver->callbacks = {receive, checkRowType, nothingToFree, nothingToFree, DestTuplestore};
  receiver->result = result;
  if (receive != storeRow) {
    receiver->callbacks.rStartup = [](DestReceiver* /*self*/, int /*operation*/, TupleDesc /*actual*/) {};
    receiver->rowMemory = AllocSetContextCreate(CurrentMemoryContext, "coa result row", ALLOCSET_DEFAULT_SIZES);
  }
  return receiver;
}

}  // namespace

ReturnSetInfo& beginResult(FunctionCallInfo fcinfo) {
  guarded([fcinfo] { InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC); });
  return *reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
}

DestReceiver* rowReceiver(ReturnSetInfo& result) {
  return guarded([&] { return &newReceiver(&result, storeRow)->callbacks; });
}

DestReceiver* jsonReceiver(ReturnSetInfo& result, const std::vector<rewrite::ResultVariable>& variables) {
  return guarded([&] {
    Receiver* receiver = newReceiver(&result, storeJson);
    const std::span members(static_cast<JsonMember*>(palloc(variables.size() * sizeof(JsonMember))), variables.size());
    int column = 0;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      members[i] = {variables[i].name, column, column + static_cast<int>(variables[i].columns)};
      column = members[i].endColumn;
    }
    std::ranges::sort(members, {}, [](const JsonMember& member) { return std::pair(member.name.size(), member.name); });
    receiver->members = {members.begin(), std::ranges::unique(members, {}, &JsonMember::name).begin()};
    return &receiver->callbacks;
  });
}

DestReceiver* callbackReceiver(const RowCallback& callback) {
  return guarded([&] {
    Receiver* receiver = newReceiver(nullptr, callBack);
    receiver->callback = &callback;
    return &receiver->callbacks;
  });
}

}  // namespace coa::pg
