package it.unibz.inf.ontop.injection.impl;

import it.unibz.inf.ontop.exception.OBDASpecificationException;
import it.unibz.inf.ontop.spec.OBDASpecification;
import it.unibz.inf.ontop.spec.ontology.Ontology;
import it.unibz.inf.ontop.spec.ontology.owlapi.OWLAPITranslatorOWL2QL;
import java.util.Optional;
import org.semanticweb.owlapi.model.OWLOntology;

/**
 * Gives Ontop an ontology. The module that does so is no longer published with the engine, and the hook that it uses
 * is private to this package.
 */
public final class OntologyConfiguration extends OntopStandaloneSQLConfigurationImpl {
  private final OWLOntology document;

  public OntologyConfiguration(OntopStandaloneSQLConfigurationImpl.BuilderImpl builder, OWLOntology document) {
    super(builder.build().getSettings(), builder.generateStandaloneSQLOptions());
    this.document = document;
  }

  @Override
  protected OBDASpecification loadOBDASpecification() throws OBDASpecificationException {
    Ontology ontology = getInjector().getInstance(OWLAPITranslatorOWL2QL.class).translateAndClassify(document);
    return loadSpecification(() -> Optional.of(ontology), Optional::empty);
  }
}
