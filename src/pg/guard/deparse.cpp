#include "pg/guard/deparse.h"

#include "pg/bridge/errors.h"
#include "pg/catalog/types.h"
#include "pg/guard/tree.h"

extern "C" {
#include <catalog/pg_collation.h>
#include <nodes/nodeFuncs.h>
#include <utils/ruleutils.h>
}

namespace coa::pg {
namespace {

// A backslash in a plain string would depend on standard_conforming_strings.
void appendQuoted(std::string& out, std::string_view quoted) {
  if (quoted.front() != '\'' || quoted.find('\\') == std::string_view::npos) {
    out += quoted;
    return;
  }
  out += 'E';
  for (const char c : quoted) {
    out.append(c == '\\' ? 2 : 1, c);
  }
}

}  // namespace

// The server prints no comment, dollar quote or escape string, and quotes a name with "$" in it.
SplitSql splitAtParameters(std::string_view sql) {
  SplitSql split;
  while (!sql.empty()) {
    const char first = sql.front();
    std::size_t end = 1;
    if (first == '\'' || first == '"') {
      end = 0;
      while (end < sql.size() && sql[end] == first) {
        end = std::min(sql.find(first, end + 1), sql.size() - 1) + 1;
      }
      appendQuoted(split.pieces.back(), sql.substr(0, end));
    } else if (first == '$') {
      end = std::min(sql.find_first_not_of("0123456789", 1), sql.size());
      split.parameters.push_back(std::stoul(std::string(sql.substr(1, end - 1))));
      split.pieces.emplace_back();
    } else {
      split.pieces.back() += first;
    }
    sql.remove_prefix(end);
  }
  return split;
}

void fixDeparseSettings() {
  setInSandbox("DateStyle", "ISO, YMD");
  setInSandbox("IntervalStyle", "postgres");
  setInSandbox("TimeZone", "UTC");
  setInSandbox("extra_float_digits", "3");
  setInSandbox("bytea_output", "hex");
  setInSandbox("standard_conforming_strings", "on");
}

std::string deparseQuery(Query& query) {
  // Deparsing may change the tree.
  const std::string_view text =
      guarded([&] { return pg_get_querydef(static_cast<Query*>(copyObjectImpl(&query)), false); });
  return splitAtParameters(text.substr(text.find_first_not_of(' '))).pieces.at(0);
}

mapping::SqlFragment deparseFragment(Node* expression, const std::vector<mapping::ColumnReference>& columns) {
  SplitSql split =
      splitAtParameters(guarded([expression] { return deparse_expression(expression, NIL, false, true); }));
  const PlainType type = plainTypeOf(expression);
  mapping::SqlFragment fragment{std::move(split.pieces), {}, type.kind};
  for (const std::size_t number : split.parameters) {
    fragment.columns.push_back(columns.at(number - 1));
  }
  if (!type.conversion.empty()) {
    fragment.pieces.front().insert(0, "((");
    fragment.pieces.back() += ')' + type.conversion + ')';
  }
  return fragment;
}

PlainType plainTypeOf(Node* expression) {
  const Oid collation = guarded([expression] { return exprCollation(expression); });
  PlainType type{describeType(guarded([expression] { return exprType(expression); }), InvalidOid).kind, ""};
  if (type.kind == schema::TypeKind::Enum || type.kind == schema::TypeKind::Other) {
    type = {schema::TypeKind::Text, "::text"};
  }
  if (OidIsValid(collation) && collation != DEFAULT_COLLATION_OID) {
    type.conversion += " COLLATE \"default\"";
  }
  return type;
}

}  // namespace coa::pg
