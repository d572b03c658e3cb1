package coa.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A database's mapping, ontology and queries. */
interface Suite {
  String title();

  Path mapping();

  /** An RDF/XML document. */
  Optional<Path> ontology();

  List<Query> queries();

  /** The queries, with repeats, whose total time gives the suite's throughput. Empty if it defines none. */
  List<Query> mix();

  /** Calls every query at least once, with fresh parameters where it has any. */
  List<Call> nextRound();
}
