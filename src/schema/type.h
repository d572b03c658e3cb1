#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coa::schema {

// The SQL types that coa tells apart. A domain counts as its base type, and varchar as Text. Numbers are in order of
// width.
enum class TypeKind : std::uint8_t {
  Boolean,
  SmallInt,
  Integer,
  BigInt,
  Numeric,
  Real,
  Double,
  Text,
  Char,
  Uuid,
  Date,
  Time,
  TimeTz,
  Timestamp,
  TimestampTz,
  Interval,
  Bytea,
  Jsonb,
  Enum,
  Other,  // Arrays, json and everything else: read as their text.
};

// What a kind alone does not say about a column's type.
struct TypeDetail {
  std::uint32_t id = 0;             // The server's own identifier of the base type.
  std::string sqlName;              // Quoted, and qualified where needed.
  std::string equalityOperator;     // Set when the type's "=" is not built in, such as OPERATOR(public.=).
  std::vector<std::string> labels;  // Of an enum.
  std::string collation;            // Set when it is not the database's default.
  bool sortsByCodePoint = false;    // Whether that collation does.
  bool looseEquality = false;       // Text whose "=" holds between different strings, such as citext.
};

struct Type {
  TypeKind kind = TypeKind::Text;
  std::shared_ptr<const TypeDetail> detail;

  Type() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a kind is a whole type.
  Type(TypeKind typeKind, std::shared_ptr<const TypeDetail> typeDetail = nullptr)
      : kind(typeKind), detail(std::move(typeDetail)) {}

  bool isInteger() const { return kind >= TypeKind::SmallInt && kind <= TypeKind::BigInt; }
  bool isNumber() const { return kind >= TypeKind::SmallInt && kind <= TypeKind::Double; }
  bool isFloat() const { return kind == TypeKind::Real || kind == TypeKind::Double; }
  std::string sqlName() const;

  bool operator==(const Type& other) const;
};

// The kind of a built-in base type, by its pg_type.typname ("int4", "bpchar"). Other for any other name.
TypeKind typeKindNamed(std::string_view name);

}  // namespace coa::schema
