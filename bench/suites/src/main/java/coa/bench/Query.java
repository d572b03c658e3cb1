package coa.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A suite's SPARQL, with %name% for its parameters, and the expert's SQL for it, with :name. */
record Query(String name, String sparql, Optional<String> sql) {
  static Query read(int number, Path sparqlFile, Path expertDirectory) throws IOException {
    String name = "%02d".formatted(number);
    Path sqlFile = expertDirectory.resolve(name + ".sql");
    Optional<String> sql = Optional.empty();
    if (Files.exists(sqlFile)) {
      sql = Optional.of(Files.readString(sqlFile).replaceAll("(?m)^--.*\n", ""));
    }
    return new Query(name, Files.readString(sparqlFile), sql);
  }

  boolean givesGraph() {
    return sparql.lines().anyMatch(line -> line.startsWith("CONSTRUCT") || line.startsWith("DESCRIBE"));
  }
}
