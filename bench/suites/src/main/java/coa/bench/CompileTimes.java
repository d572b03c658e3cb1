package coa.bench;

import coa.bench.Engine.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/** Times coa's compiler beside PostgreSQL's planner. sparql_to_sql keeps no plans, so every query is unseen to it. */
final class CompileTimes {
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 15;
  private static final double SLOW_MILLISECONDS = 100;

  private CompileTimes() {}

  static void measure(Database database, Suite suite, Map<Query, Outcome> outcomes) throws SQLException {
    try (Connection connection = database.connect()) {
      for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        for (Call call : suite.nextRound()) {
          Outcome outcome = outcomes.get(call.query());
          if (outcome.failures.containsKey(Kind.COA) || outcome.compiling.mean() > SLOW_MILLISECONDS) {
            continue;
          }
          double compiling = compiling(connection, call.sparql());
          double planning = call.query().sql().isPresent() ? planning(connection, call.sqlWithLiterals()) : Double.NaN;
          if (round >= 0) {
            outcome.compiling.add(compiling);
            outcome.planning.add(planning);
          }
        }
      }
    }
  }

  private static double compiling(Connection connection, String sparql) throws SQLException {
    long start = System.nanoTime();
    Database.value(connection, "SELECT length(coa.sparql_to_sql(?))", sparql);
    long compiled = System.nanoTime();
    Database.value(connection, "SELECT length(?)", sparql);
    long roundTrip = System.nanoTime() - compiled;
    return (compiled - start - roundTrip) / 1e6;
  }

  private static double planning(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
         ResultSet plan = statement.executeQuery("EXPLAIN (SUMMARY) " + sql)) {
      List<String[]> lines = Answer.read(plan).rows();
      String summary = lines.stream()
                           .map(line -> line[0])
                           .filter(line -> line.startsWith("Planning Time"))
                           .findFirst()
                           .orElseThrow();
      return Double.parseDouble(summary.replaceAll("[^\\d.]", ""));
    }
  }
}
