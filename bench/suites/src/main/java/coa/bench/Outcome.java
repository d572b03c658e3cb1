package coa.bench;

import coa.bench.Engine.Kind;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;

/** All that a run learns about one query. Times are in milliseconds. */
final class Outcome {
  final Map<Kind, String> failures = new EnumMap<>(Kind.class);
  /** The first difference between each pair of engines. */
  final Map<String, String> differences = new TreeMap<>();

  final Samples rows = new Samples();
  final Samples compiling = new Samples();
  final Samples planning = new Samples();
  int comparedCalls;

  private final Map<Kind, Samples> latencies = new EnumMap<>(Kind.class);

  /** Empty once the engine has failed, since its quick calls alone would flatter it. */
  Samples latency(Kind engine) {
    return failures.containsKey(engine) ? new Samples() : latencies.computeIfAbsent(engine, key -> new Samples());
  }

  void forgetLatencies() {
    latencies.clear();
  }

  /** A query that Ontop cannot answer is no fault of this project. */
  boolean isClean() {
    return failures.keySet().stream().allMatch(Kind.ONTOP::equals) && differences.isEmpty();
  }
}
