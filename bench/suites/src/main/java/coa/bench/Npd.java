package coa.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The NPD benchmark: fixed queries over a large mapping and an OWL 2 QL ontology. */
final class Npd implements Suite {
  private static final int QUERIES = 31;

  private final Path directory;
  private final List<Query> queries = new ArrayList<>();

  Npd(Path directory, Path expertDirectory) throws IOException {
    this.directory = directory;
    for (int number = 1; number <= QUERIES; number++) {
      queries.add(Query.read(number, directory.resolve("queries/%02d.rq".formatted(number)), expertDirectory));
    }
  }

  @Override
  public String title() {
    return "NPD";
  }

  @Override
  public Path mapping() {
    return directory.resolve("mapping.r2rml.ttl");
  }

  @Override
  public Optional<Path> ontology() {
    return Optional.of(directory.resolve("npd-v2-ql.owl"));
  }

  @Override
  public List<Query> queries() {
    return queries;
  }

  @Override
  public List<Query> mix() {
    return List.of();
  }

  @Override
  public List<Call> nextRound() {
    return queries.stream().map(query -> new Call(query, Map.of())).toList();
  }
}
