package coa.bench;

import coa.bench.Engine.Kind;
import it.unibz.inf.ontop.utils.VersionInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Compares coa, an expert's SQL and Ontop. bench/suites/run starts it, and docs/benchmarks.md gives the method. */
public final class Main {
  private static final int LEAST_ROUNDS = 3;

  private Main() {}

  /** Takes the directories of the suites, the expert's SQL and the output, then the names of the suites to run. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Locale.setDefault(Locale.ROOT);
    boolean isClean = true;
    for (String name : Arrays.copyOfRange(arguments, 3, arguments.length)) {
      Database database = new Database(name, Integer.parseInt(setting("TIMEOUT", "10")));
      Path directory = Path.of(arguments[0], name);
      Path expert = Path.of(arguments[1], name);
      Suite suite = name.equals("bsbm") ? new Bsbm(directory, expert, database) : new Npd(directory, expert);
      isClean &= run(suite, database, Path.of(arguments[2], name));
    }
    System.exit(isClean ? 0 : 1);
  }

  private static boolean run(Suite suite, Database database, Path output) throws IOException, SQLException {
    System.out.println("\n## " + suite.title() + "\n");
    List<Kind> kinds = Arrays.stream(setting("ENGINES", "coa sql prepared ontop").split(" +"))
                           .map(name -> Kind.valueOf(name.toUpperCase(Locale.ROOT)))
                           .toList();
    List<Engine> engines = new ArrayList<>();
    for (Kind kind : kinds) {
      engines.add(start(kind, database, suite));
    }

    Race race = new Race(suite, engines);
    System.err.println("Warming up");
    int warmUpRounds = race.run(Integer.parseInt(setting("WARM_UP", "50")), 1);
    System.err.println("Measuring");
    int rounds = race.run(Integer.parseInt(setting("DURATION", "40")), LEAST_ROUNDS);
    if (kinds.contains(Kind.COA)) {
      CompileTimes.measure(database, suite, race.outcomes());
    }
    System.out.printf("One client; medians of %d rounds, after %d to warm up.%n%n", rounds, warmUpRounds);
    new Report(suite, race.outcomes()).print();

    race.writeSql(output);
    for (Engine engine : engines) {
      engine.close();
    }
    return race.outcomes().values().stream().allMatch(Outcome::isClean);
  }

  private static Engine start(Kind kind, Database database, Suite suite) throws IOException, SQLException {
    long start = System.nanoTime();
    Engine engine = switch (kind) {
      case COA -> new CoaEngine(database, suite);
      case ONTOP -> new OntopEngine(database, suite);
      case SQL, PREPARED -> new SqlEngine(database, kind);
    };
    double seconds = (System.nanoTime() - start) / 1e9;
    if (kind == Kind.COA) {
      System.out.printf("coa imported its documents in %.1f s.%n", seconds);
    } else if (kind == Kind.ONTOP) {
      System.out.printf("Ontop %s started in %.1f s.%n", VersionInfo.getVersionInfo().getVersion(), seconds);
    }
    return engine;
  }

  private static String setting(String name, String fallback) {
    return System.getenv().getOrDefault(name, fallback);
  }
}
