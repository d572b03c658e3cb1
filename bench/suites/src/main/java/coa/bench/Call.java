package coa.bench;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A query with values for its parameters. */
record Call(Query query, Map<String, Argument> arguments) {
  /** One value: as SPARQL text, and as the Integer, String or LocalDateTime that the SQL takes. */
  record Argument(String sparql, Object sql) {
    String sqlLiteral() {
      return sql instanceof Integer ? sql.toString() : "'" + sql.toString().replace("'", "''") + "'";
    }
  }

  private static final Pattern SPARQL_PARAMETER = Pattern.compile("%(\\w+)%");
  private static final Pattern SQL_PARAMETER = Pattern.compile("(?<= ):(\\w+)");

  String sparql() {
    return fill(SPARQL_PARAMETER, query.sparql(), Argument::sparql);
  }

  String sqlWithLiterals() {
    return fill(SQL_PARAMETER, query.sql().orElseThrow(), Argument::sqlLiteral);
  }

  String sqlWithPlaceholders() {
    return fill(SQL_PARAMETER, query.sql().orElseThrow(), argument -> "?");
  }

  /** The values of the placeholders, in order. */
  List<Object> sqlValues() {
    Matcher parameters = SQL_PARAMETER.matcher(query.sql().orElseThrow());
    return parameters.results().map(match -> arguments.get(match.group(1)).sql()).toList();
  }

  private String fill(Pattern parameter, String template, Function<Argument, String> text) {
    return parameter.matcher(template).replaceAll(
        match -> Matcher.quoteReplacement(text.apply(arguments.get(match.group(1)))));
  }
}
