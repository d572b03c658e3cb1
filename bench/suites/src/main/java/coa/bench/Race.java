package coa.bench;

import coa.bench.Engine.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;

/** Runs rounds of a suite. In each, every engine makes the same calls, and the engines take turns in a new order. */
final class Race {
  // A query that takes an engine longer than this gets only the least number of runs there.
  private static final double SLOW_MILLISECONDS = 1000;

  private final Suite suite;
  private final List<Engine> engines;
  private final Map<Query, Outcome> outcomes = new LinkedHashMap<>();
  private final Set<String> compared = new HashSet<>();
  private final Random random = new Random(1);

  Race(Suite suite, List<Engine> engines) {
    this.suite = suite;
    this.engines = new ArrayList<>(engines);
    suite.queries().forEach(query -> outcomes.put(query, new Outcome()));
  }

  Map<Query, Outcome> outcomes() {
    return outcomes;
  }

  /** Replaces the latencies with those of new rounds, and returns how many it ran. */
  int run(int seconds, int leastRounds) {
    outcomes.values().forEach(Outcome::forgetLatencies);
    long end = System.nanoTime() + seconds * 1_000_000_000L;
    int rounds = 0;
    for (; rounds < leastRounds || System.nanoTime() < end; rounds++) {
      runRound(leastRounds);
    }
    return rounds;
  }

  /** Writes each engine's SQL for one call of each query. */
  void writeSql(Path directory) throws IOException, SQLException {
    Files.createDirectories(directory);
    Set<Query> written = new HashSet<>();
    for (Call call : suite.nextRound()) {
      if (written.add(call.query())) {
        for (Engine engine : engines) {
          if (takesPart(engine, call.query())) {
            Files.writeString(
                directory.resolve(call.query().name() + "." + engine.kind() + ".sql"), engine.sqlOf(call));
          }
        }
      }
    }
  }

  private void runRound(int leastRuns) {
    List<Call> calls = suite.nextRound();
    List<Map<Kind, Answer>> answers = new ArrayList<>();
    calls.forEach(call -> answers.add(new EnumMap<>(Kind.class)));
    Collections.shuffle(engines, random);
    for (Engine engine : engines) {
      for (int i = 0; i < calls.size(); i++) {
        Query query = calls.get(i).query();
        Samples latency = outcomes.get(query).latency(engine.kind());
        boolean hasEnough = latency.count() >= leastRuns && latency.mean() > SLOW_MILLISECONDS;
        if (takesPart(engine, query) && !hasEnough) {
          time(engine, calls.get(i), answers.get(i));
        }
      }
    }
    for (int i = 0; i < calls.size(); i++) {
      if (compared.add(calls.get(i).sparql())) {
        compare(calls.get(i), answers.get(i));
      }
    }
  }

  private boolean takesPart(Engine engine, Query query) {
    return engine.answers(query) && !outcomes.get(query).failures.containsKey(engine.kind());
  }

  private void time(Engine engine, Call call, Map<Kind, Answer> answers) {
    Outcome outcome = outcomes.get(call.query());
    try {
      Callable<Answer> work = engine.ready(call);
      long start = System.nanoTime();
      Answer answer = work.call();
      outcome.latency(engine.kind()).add((System.nanoTime() - start) / 1e6);
      answers.put(engine.kind(), answer);
    } catch (Exception error) {
      outcome.failures.put(engine.kind(), error.toString().lines().findFirst().orElseThrow());
      engine.recover();
    }
  }

  private void compare(Call call, Map<Kind, Answer> answers) {
    Outcome outcome = outcomes.get(call.query());
    Map<Kind, Solutions> earlier = new EnumMap<>(Kind.class);
    answers.forEach((engine, answer) -> {
      Solutions solutions = new Solutions(answer, call.query());
      earlier.forEach((other, theirs)
                          -> theirs.differenceFrom(solutions).ifPresent(
                              difference -> outcome.differences.putIfAbsent(other + " and " + engine, difference)));
      // The prepared SQL need only agree with the rest once, or each difference would be told twice.
      if (engine != Kind.PREPARED) {
        earlier.put(engine, solutions);
      }
    });
    answers.values().stream().findFirst().ifPresent(answer -> outcome.rows.add(answer.rows().size()));
    outcome.comparedCalls += answers.size() > 1 ? 1 : 0;
  }
}
