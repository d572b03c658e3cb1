package coa.bench;

import coa.bench.Engine.Kind;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Prints a suite's outcomes as Markdown. A dash stands for a figure that was not measured. */
record Report(Suite suite, Map<Query, Outcome> outcomes) {
  void print() {
    printQueries();
    printRatios();
    printThroughput();
    printAgreement();
  }

  private void printQueries() {
    System.out.println(
        "| query | rows | coa ms | SQL ms | prepared ms | Ontop ms | coa/SQL | coa/prepared | coa/Ontop | compile ms | plan ms | answers |");
    System.out.println("|---"
        + "|--:".repeat(10) + "|---|");
    outcomes.forEach((query, outcome) -> {
      StringBuilder line = new StringBuilder("| " + query.name() + cell("%,.0f", outcome.rows.mean()));
      for (Kind engine : Kind.values()) {
        line.append(cell("%.3f", outcome.latency(engine).median()));
      }
      for (Kind engine : new Kind[] {Kind.SQL, Kind.PREPARED, Kind.ONTOP}) {
        line.append(cell("%.2f", ratio(outcome, engine)));
      }
      line.append(cell("%.3f", outcome.compiling.median())).append(cell("%.3f", outcome.planning.median()));
      System.out.println(line + " | " + verdict(outcome) + " |");
    });
  }

  private void printRatios() {
    System.out.println(
        "\n| ratio | queries | geometric mean | median | worst | worst query |\n|---|--:|--:|--:|--:|---|");
    printRatio("coa / expert's SQL", outcome -> ratio(outcome, Kind.SQL));
    printRatio("coa / prepared SQL", outcome -> ratio(outcome, Kind.PREPARED));
    printRatio("coa / Ontop", outcome -> ratio(outcome, Kind.ONTOP));
    printRatio("compile / plan", outcome -> outcome.compiling.median() / outcome.planning.median());
  }

  private void printRatio(String title, ToDoubleFunction<Outcome> ratioOf) {
    Samples ratios = new Samples();
    double worst = Double.NaN;
    String worstQuery = "-";
    for (Query query : suite.queries()) {
      double ratio = ratioOf.applyAsDouble(outcomes.get(query));
      if (Double.isNaN(ratio)) {
        continue;
      }
      ratios.add(ratio);
      if (ratios.count() == 1 || ratio > worst) {
        worst = ratio;
        worstQuery = query.name();
      }
    }
    System.out.println("| " + title + " | " + ratios.count() + " of " + outcomes.size()
        + cell("%.2f", ratios.geometricMean()) + cell("%.2f", ratios.median()) + cell("%.2f", worst) + " | "
        + worstQuery + " |");
  }

  private void printThroughput() {
    if (suite.mix().isEmpty()) {
      return;
    }
    System.out.println("\n| engine | query mixes per hour | times Ontop's |\n|---|--:|--:|");
    for (Kind engine : Kind.values()) {
      double mixes = mixesPerHour(engine);
      System.out.println("| " + engine + cell("%,.0f", mixes) + cell("%.2f", mixes / mixesPerHour(Kind.ONTOP)) + " |");
    }
  }

  private void printAgreement() {
    int calls = outcomes.values().stream().mapToInt(outcome -> outcome.comparedCalls).sum();
    System.out.printf("%nAnswers were compared on %,d distinct calls.%n", calls);
    outcomes.forEach((query, outcome) -> {
      outcome.failures.forEach(
          (engine, error) -> System.out.printf("- Query %s failed in %s: %s%n", query.name(), engine, error));
      outcome.differences.forEach(
          (pair, how) -> System.out.printf("- Query %s differs between %s: %s%n", query.name(), pair, how));
    });
  }

  private double mixesPerHour(Kind engine) {
    return 3_600_000 / suite.mix().stream().mapToDouble(query -> outcomes.get(query).latency(engine).mean()).sum();
  }

  private static double ratio(Outcome outcome, Kind engine) {
    return outcome.latency(Kind.COA).median() / outcome.latency(engine).median();
  }

  private static String verdict(Outcome outcome) {
    if (!outcome.isClean()) {
      return outcome.differences.isEmpty() ? "failed" : "differ";
    }
    String agreement = outcome.comparedCalls > 0 ? "same" : "not compared";
    return outcome.failures.isEmpty() ? agreement : agreement + "; Ontop failed";
  }

  private static String cell(String format, double value) {
    return " | " + (Double.isNaN(value) ? "-" : format.formatted(value));
  }
}
