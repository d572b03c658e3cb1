package coa.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An answer in a form that does not depend on the engine: columns in name order, and one spelling for each value. */
final class Solutions {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?");
  private static final Pattern TIMESTAMP = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) (\\d\\d:\\d\\d:\\d\\d)");
  private static final Pattern SORT_KEY = Pattern.compile("ORDER BY[^?]*\\?(\\w+)");
  private static final Pattern LIMIT = Pattern.compile("LIMIT (\\d+)");
  // Engines divide to different precisions.
  private static final MathContext DIGITS = new MathContext(12);

  private final List<String> columns;
  private final List<List<String>> rows = new ArrayList<>();
  private final int sortColumn;
  private final boolean mayBeCut;

  Solutions(Answer answer, Query query) {
    List<String> names = answer.columns().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    columns = names.stream().sorted().toList();
    int[] positions = columns.stream().mapToInt(names::indexOf).toArray();
    for (String[] row : answer.rows()) {
      rows.add(Arrays.stream(positions).mapToObj(position -> normalise(row[position])).toList());
    }
    Matcher key = SORT_KEY.matcher(query.sparql());
    sortColumn = key.find() ? columns.indexOf(key.group(1).toLowerCase(Locale.ROOT)) : -1;
    Matcher limit = LIMIT.matcher(query.sparql());
    mayBeCut = limit.find() && rows.size() == Integer.parseInt(limit.group(1));
  }

  /** Compares the rows as bags, and the order of the first sort key. */
  Optional<String> differenceFrom(Solutions other) {
    if (!columns.equals(other.columns)) {
      return Optional.of("columns " + columns + " against " + other.columns);
    }
    Map<List<String>, Integer> surplus = new HashMap<>();
    certainRows().forEach(row -> surplus.merge(row, 1, Integer::sum));
    other.certainRows().forEach(row -> surplus.merge(row, -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    if (!surplus.isEmpty() || rows.size() != other.rows.size()) {
      return Optional.of("%d rows against %d; only in the first: %s; only in the second: %s".formatted(
          rows.size(), other.rows.size(), describe(surplus, 1), describe(surplus, -1)));
    }
    return sortKeys().equals(other.sortKeys()) ? Optional.empty() : Optional.of("the same rows in another order");
  }

  /** A LIMIT may keep any of the rows that tie with its last. */
  private List<List<String>> certainRows() {
    if (!mayBeCut || sortColumn < 0) {
      return rows;
    }
    String last = rows.get(rows.size() - 1).get(sortColumn);
    return rows.stream().filter(row -> !Objects.equals(row.get(sortColumn), last)).toList();
  }

  private List<String> sortKeys() {
    return sortColumn < 0 ? List.of() : rows.stream().map(row -> row.get(sortColumn)).toList();
  }

  private static String describe(Map<List<String>, Integer> surplus, int sign) {
    List<List<String>> extra = surplus.keySet().stream().filter(row -> surplus.get(row) * sign > 0).toList();
    return extra.isEmpty() ? "none" : extra.size() + " distinct, such as " + extra.get(0);
  }

  private static String normalise(String value) {
    if (value == null) {
      return null;
    }
    if (NUMBER.matcher(value).matches()) {
      return new BigDecimal(value, DIGITS).stripTrailingZeros().toPlainString();
    }
    Matcher timestamp = TIMESTAMP.matcher(value);
    return timestamp.matches() ? timestamp.group(1) + "T" + timestamp.group(2) : value;
  }
}
