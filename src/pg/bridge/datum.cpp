#include "pg/bridge/datum.h"

#include "pg/bridge/errors.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/jsonb.h>
#include <utils/memutils.h>
}

namespace coa::pg {

std::string_view textOf(Datum datum) {
  auto* value = reinterpret_cast<varlena*>(DatumGetPointer(datum));
  if (VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL(value)) {
    value = guarded([value] { return pg_detoast_datum_packed(value); });
  }
  return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

Datum textDatum(std::string_view text) {
  if (!AllocSizeIsValid(text.size() + VARHDRSZ)) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "result is too long for one text value");
  }
  return guarded(
      [text] { return PointerGetDatum(cstring_to_text_with_len(text.data(), static_cast<int>(text.size()))); });
}

Datum jsonbDatum(const std::string& json) {
  return guarded([&] { return DirectFunctionCall1(jsonb_in, CStringGetDatum(json.c_str())); });
}

Datum textArrayDatum(const std::vector<std::string>& texts) {
  std::vector<Datum> elements;
  elements.reserve(texts.size());
  for (const std::string& text : texts) {
    elements.push_back(textDatum(text));
  }
  return guarded([&] {
    return PointerGetDatum(
        construct_array(elements.data(), static_cast<int>(elements.size()), TEXTOID, -1, false, TYPALIGN_INT));
  });
}

std::optional<std::string_view> optionalText(FunctionCallInfo fcinfo, int index) {
  return PG_ARGISNULL(index) ? std::nullopt : std::optional(textOf(PG_GETARG_DATUM(index)));
}

std::string_view requiredText(FunctionCallInfo fcinfo, int index, std::string_view name) {
  if (PG_ARGISNULL(index)) {
    throw base::Error(sqlstate::kNullValueNotAllowed, "argument \"" + std::string(name) + "\" must not be null");
  }
  return textOf(PG_GETARG_DATUM(index));
}

std::optional<std::string_view> optionalJson(FunctionCallInfo fcinfo, int index) {
  if (PG_ARGISNULL(index)) {
    return std::nullopt;
  }
  return guarded([&] { return DatumGetCString(DirectFunctionCall1(jsonb_out, PG_GETARG_DATUM(index))); });
}

std::vector<std::string> textArray(FunctionCallInfo fcinfo, int index) {
  Datum* elements = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  if (!PG_ARGISNULL(index)) {
    guarded([&] {
      deconstruct_array(PG_GETARG_ARRAYTYPE_P(index), TEXTOID, -1, false, TYPALIGN_INT, &elements, &nulls, &count);
    });
  }
  std::vector<std::string> texts;
  for (int i = 0; i < count; ++i) {
    if (!nulls[i]) {
      texts.emplace_back(textOf(elements[i]));
    }
  }
  return texts;
}

}  // namespace coa::pg
