#include "schema/quoting.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace coa::schema {
namespace {

// The keywords of PostgreSQL 15 to 18 that cannot stand everywhere as a bare name.
constexpr std::string_view kKeywords =
    "all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case "
    "cast char character check coalesce collate collation column concurrently constraint create cross current_catalog "
    "current_date current_role current_schema current_time current_timestamp current_user dec decimal default "
    "deferrable desc distinct do else end except exists extract false fetch float for foreign freeze from full grant "
    "greatest group grouping having ilike in initially inner inout int integer intersect interval into is isnull join "
    "json json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar json_serialize "
    "json_table json_value lateral leading least left like limit localtime localtimestamp merge_action national "
    "natural nchar none normalize not notnull null nullif numeric offset on only or order out outer overlaps overlay "
    "placing position precision primary real references returning right row select session_user setof similar "
    "smallint some substring symmetric system_user table tablesample then time timestamp to trailing treat trim true "
    "union unique user using values varchar variadic verbose when where window with xmlattributes xmlconcat "
    "xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable";

bool isKeyword(std::string_view name) {
  static const std::unordered_set<std::string_view> kKeywordSet = [] {
    std::unordered_set<std::string_view> words;
    for (const auto word : std::views::split(kKeywords, ' ')) {
      words.emplace(word.begin(), word.end());
    }
    return words;
  }();
  return kKeywordSet.contains(name);
}

bool isBareName(std::string_view name) {
  const auto isPlain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_'; };
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, isPlain) && !isKeyword(name);
}

std::string enclose(std::string_view text, char quote, std::string_view doubled) {
  std::string out(1, quote);
  for (const char c : text) {
    out.append(doubled.find(c) == std::string_view::npos ? 1 : 2, c);
  }
  return out + quote;
}

}  // namespace

std::string quoteIdentifier(std::string_view name) {
  return isBareName(name) ? std::string(name) : enclose(name, '"', "\"");
}

std::string quoteTable(const TableName& table) {
  return quoteIdentifier(table.schema) + "." + quoteIdentifier(table.name);
}

std::string quoteString(std::string_view text) {
  return (text.find('\\') == std::string_view::npos ? "" : "E") + enclose(text, '\'', "'\\");
}

}  // namespace coa::schema
