package coa.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The explore use case of the Berlin SPARQL Benchmark. */
final class Bsbm implements Suite {
  private static final int QUERIES = 12;

  private final Path directory;
  private final BsbmArguments arguments;
  private final List<Query> queries = new ArrayList<>();
  private final List<Query> mix = new ArrayList<>();

  Bsbm(Path directory, Path expertDirectory, Database database) throws IOException, SQLException {
    this.directory = directory;
    arguments = new BsbmArguments(database);
    Path explore = directory.resolve("queries/explore");
    for (int number = 1; number <= QUERIES; number++) {
      queries.add(Query.read(number, explore.resolve("query" + number + ".rq"), expertDirectory));
    }
    for (String number : Files.readString(explore.resolve("querymix.txt")).strip().split("\\s+")) {
      mix.add(queries.get(Integer.parseInt(number) - 1));
    }
  }

  @Override
  public String title() {
    return "BSBM explore, %,d products".formatted(arguments.products());
  }

  @Override
  public Path mapping() {
    return directory.resolve("mapping.r2rml.ttl");
  }

  @Override
  public Optional<Path> ontology() {
    return Optional.empty();
  }

  @Override
  public List<Query> queries() {
    return queries;
  }

  @Override
  public List<Query> mix() {
    return mix;
  }

  @Override
  public List<Call> nextRound() {
    Stream<Query> outsideMix = queries.stream().filter(query -> !mix.contains(query));
    return Stream.concat(mix.stream(), outsideMix).map(query -> new Call(query, arguments.draw())).toList();
  }
}
