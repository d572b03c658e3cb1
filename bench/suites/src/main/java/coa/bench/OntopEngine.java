package coa.bench;

import it.unibz.inf.ontop.injection.OntopSystemConfiguration;
import it.unibz.inf.ontop.injection.impl.OntologyConfiguration;
import it.unibz.inf.ontop.injection.impl.OntopStandaloneSQLConfigurationImpl;
import it.unibz.inf.ontop.rdf4j.repository.OntopRepository;
import it.unibz.inf.ontop.rdf4j.repository.OntopRepositoryConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.query.BindingSet;
import org.eclipse.rdf4j.query.GraphQuery;
import org.eclipse.rdf4j.query.GraphQueryResult;
import org.eclipse.rdf4j.query.QueryLanguage;
import org.eclipse.rdf4j.query.TupleQuery;
import org.eclipse.rdf4j.query.TupleQueryResult;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;

/** Ontop in this process, through RDF4J, so that it pays for no HTTP and no result format. */
final class OntopEngine implements Engine {
  private final OntopRepository repository;
  private OntopRepositoryConnection connection;

  OntopEngine(Database database, Suite suite) throws IOException {
    repository = OntopRepository.defaultRepository(configure(database, suite));
    repository.init();
    connection = repository.getConnection();
  }

  @Override
  public Kind kind() {
    return Kind.ONTOP;
  }

  @Override
  public Callable<Answer> ready(Call call) {
    String sparql = call.sparql();
    if (call.query().givesGraph()) {
      return () -> triples(connection.prepareGraphQuery(QueryLanguage.SPARQL, sparql));
    }
    return () -> solutions(connection.prepareTupleQuery(QueryLanguage.SPARQL, sparql));
  }

  /** Ontop leaves its transaction aborted after an error. */
  @Override
  public void recover() {
    connection.close();
    connection = repository.getConnection();
  }

  @Override
  public String sqlOf(Call call) {
    boolean describes = call.sparql().lines().anyMatch(line -> line.startsWith("DESCRIBE"));
    return describes ? "-- Ontop runs a DESCRIBE in several steps.\n" : connection.reformulate(call.sparql());
  }

  @Override
  public void close() {
    connection.close();
    repository.shutDown();
  }

  private static OntopSystemConfiguration configure(Database database, Suite suite) throws IOException {
    var builder = new OntopStandaloneSQLConfigurationImpl.BuilderImpl();
    builder.r2rmlMappingFile(suite.mapping().toFile());
    builder.jdbcUrl(database.url());
    builder.jdbcUser(database.user());
    builder.jdbcPassword(database.password());
    if (suite.ontology().isEmpty()) {
      return builder.build();
    }
    builder.enableExistentialReasoning(true);
    return new OntologyConfiguration(builder, readOntology(suite.ontology().get()));
  }

  private static OWLOntology readOntology(Path file) throws IOException {
    try {
      return OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(file.toFile());
    } catch (OWLOntologyCreationException error) {
      throw new IOException("could not read " + file, error);
    }
  }

  private static Answer solutions(TupleQuery query) {
    try (TupleQueryResult result = query.evaluate()) {
      List<String> variables = result.getBindingNames();
      List<String[]> rows = new ArrayList<>();
      for (BindingSet solution : result) {
        String[] row = new String[variables.size()];
        for (int i = 0; i < row.length; i++) {
          Value value = solution.getValue(variables.get(i));
          row[i] = value == null ? null : value.stringValue();
        }
        rows.add(row);
      }
      return new Answer(variables, rows);
    }
  }

  private static Answer triples(GraphQuery query) {
    try (GraphQueryResult result = query.evaluate()) {
      List<String[]> rows = new ArrayList<>();
      for (Statement triple : result) {
        rows.add(new String[] {
            triple.getSubject().stringValue(), triple.getPredicate().stringValue(), triple.getObject().stringValue()});
      }
      return new Answer(List.of("subject", "predicate", "object"), rows);
    }
  }
}
