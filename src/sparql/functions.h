#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

#include "sparql/algebra.h"

// How operators, built-in functions and aggregates are written.
namespace coa::sparql {

struct FunctionSyntax {
  std::string_view name;
  Function function = Function::Custom;
  std::size_t leastArguments = 1;
  std::size_t mostArguments = leastArguments;
};

inline constexpr std::size_t kAnyArguments = std::numeric_limits<std::size_t>::max();

inline constexpr auto kComparisonSyntax = std::to_array<FunctionSyntax>({
    {"=", Function::Equal, 2},
    {"!=", Function::NotEqual, 2},
    {"<", Function::Less, 2},
    {"<=", Function::LessOrEqual, 2},
    {">", Function::Greater, 2},
    {">=", Function::GreaterOrEqual, 2},
});

inline constexpr auto kUnarySyntax = std::to_array<FunctionSyntax>({
    {"!", Function::Not},
    {"+", Function::UnaryPlus},
    {"-", Function::UnaryMinus},
});

inline constexpr auto kBuiltInSyntax = std::to_array<FunctionSyntax>({
    {"BOUND", Function::Bound},
    {"IF", Function::If, 3},
    {"COALESCE", Function::Coalesce, 0, kAnyArguments},
    {"SAMETERM", Function::SameTerm, 2},
    {"ISIRI", Function::IsIri},
    {"ISURI", Function::IsIri},
    {"ISBLANK", Function::IsBlank},
    {"ISLITERAL", Function::IsLiteral},
    {"ISNUMERIC", Function::IsNumeric},
    {"STR", Function::Str},
    {"LANG", Function::Lang},
    {"DATATYPE", Function::Datatype},
    {"IRI", Function::Iri},
    {"URI", Function::Iri},
    {"BNODE", Function::BNode, 0, 1},
    {"STRDT", Function::StrDt, 2},
    {"STRLANG", Function::StrLang, 2},
    {"UUID", Function::Uuid, 0},
    {"STRUUID", Function::StrUuid, 0},
    {"STRLEN", Function::StrLen},
    {"SUBSTR", Function::Substr, 2, 3},
    {"UCASE", Function::UCase},
    {"LCASE", Function::LCase},
    {"STRSTARTS", Function::StrStarts, 2},
    {"STRENDS", Function::StrEnds, 2},
    {"CONTAINS", Function::Contains, 2},
    {"STRBEFORE", Function::StrBefore, 2},
    {"STRAFTER", Function::StrAfter, 2},
    {"ENCODE_FOR_URI", Function::EncodeForUri},
    {"CONCAT", Function::Concat, 0, kAnyArguments},
    {"LANGMATCHES", Function::LangMatches, 2},
    {"REGEX", Function::Regex, 2, 3},
    {"REPLACE", Function::Replace, 3, 4},
    {"ABS", Function::Abs},
    {"ROUND", Function::Round},
    {"CEIL", Function::Ceil},
    {"FLOOR", Function::Floor},
    {"RAND", Function::Rand, 0},
    {"NOW", Function::Now, 0},
    {"YEAR", Function::Year},
    {"MONTH", Function::Month},
    {"DAY", Function::Day},
    {"HOURS", Function::Hours},
    {"MINUTES", Function::Minutes},
    {"SECONDS", Function::Seconds},
    {"TIMEZONE", Function::Timezone},
    {"TZ", Function::Tz},
    {"MD5", Function::Md5},
    {"SHA1", Function::Sha1},
    {"SHA256", Function::Sha256},
    {"SHA384", Function::Sha384},
    {"SHA512", Function::Sha512},
});

// The built-in function that an XPath function's IRI stands for, if it takes that many arguments.
std::optional<Function> builtInNamed(std::string_view iri, std::size_t arguments);

struct AggregateSyntax {
  std::string_view name;
  Aggregate::Kind kind = Aggregate::Kind::Count;
};

inline constexpr auto kAggregateSyntax = std::to_array<AggregateSyntax>({
    {"COUNT", Aggregate::Kind::Count},
    {"SUM", Aggregate::Kind::Sum},
    {"AVG", Aggregate::Kind::Avg},
    {"MIN", Aggregate::Kind::Min},
    {"MAX", Aggregate::Kind::Max},
    {"SAMPLE", Aggregate::Kind::Sample},
    {"GROUP_CONCAT", Aggregate::Kind::GroupConcat},
});

}  // namespace coa::sparql
