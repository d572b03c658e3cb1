package coa.bench;

import java.util.ArrayList;
import java.util.List;

/** Measurements of one thing. Every statistic of none is NaN. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  void add(double value) {
    values.add(value);
  }

  int count() {
    return values.size();
  }

  double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return sorted.isEmpty() ? Double.NaN : (sorted.get((count() - 1) / 2) + sorted.get(count() / 2)) / 2;
  }

  double mean() {
    return values.stream().mapToDouble(value -> value).average().orElse(Double.NaN);
  }

  double geometricMean() {
    return Math.exp(values.stream().mapToDouble(Math::log).average().orElse(Double.NaN));
  }
}
