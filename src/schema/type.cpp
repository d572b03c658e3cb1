#include "schema/type.h"

#include <array>

namespace coa::schema {
namespace {

struct BuiltInType {
  TypeKind kind;
  std::string_view catalogName;
  std::string_view sqlName;
};

constexpr std::array<BuiltInType, 19> kBuiltInTypes = {{
    {TypeKind::Boolean, "bool", "boolean"},
    {TypeKind::SmallInt, "int2", "smallint"},
    {TypeKind::Integer, "int4", "integer"},
    {TypeKind::BigInt, "int8", "bigint"},
    {TypeKind::Numeric, "numeric", "numeric"},
    {TypeKind::Real, "float4", "real"},
    {TypeKind::Double, "float8", "float8"},
    {TypeKind::Text, "text", "text"},
    {TypeKind::Text, "varchar", "text"},
    {TypeKind::Char, "bpchar", "bpchar"},
    {TypeKind::Uuid, "uuid", "uuid"},
    {TypeKind::Date, "date", "date"},
    {TypeKind::Time, "time", "time"},
    {TypeKind::TimeTz, "timetz", "timetz"},
    {TypeKind::Timestamp, "timestamp", "timestamp"},
    {TypeKind::TimestampTz, "timestamptz", "timestamptz"},
    {TypeKind::Interval, "interval", "interval"},
    {TypeKind::Bytea, "bytea", "bytea"},
    {TypeKind::Jsonb, "jsonb", "jsonb"},
}};

}  // namespace

std::string Type::sqlName() const {
  for (const BuiltInType& builtIn : kBuiltInTypes) {
    if (builtIn.kind == kind) {
      return std::string(builtIn.sqlName);
    }
  }
  return detail ? detail->sqlName : "text";
}

bool Type::operator==(const Type& other) const {
  if (kind != other.kind) {
    return false;
  }
  const bool userDefined = kind == TypeKind::Enum || kind == TypeKind::Other;
  return !userDefined || sqlName() == other.sqlName();
}

TypeKind typeKindNamed(std::string_view name) {
  for (const BuiltInType& builtIn : kBuiltInTypes) {
    if (builtIn.catalogName == name) {
      return builtIn.kind;
    }
  }
  return TypeKind::Other;
}

}  // namespace coa::schema
