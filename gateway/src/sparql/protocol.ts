// The query operation of the SPARQL 1.1 Protocol, and a service description.

import { type Request, type RequestHandler, type Response, Router } from 'express';

import type { Database } from '../database/caller.js';
import { callForValue } from '../database/functions.js';
import { resolveNamespace } from '../database/views.js';
import { allowOnly, asCaller, bodyText, negotiate, queryOf, send } from '../http/exchange.js';
import { badArgument, Problem } from '../problem.js';
import { formOf } from './form.js';

// The media types with coa's formats, the default first.
const SOLUTION_FORMATS: Record<string, string> = {
  'application/sparql-results+json': 'json',
  'application/sparql-results+xml': 'xml',
  'text/csv': 'csv',
  'text/tab-separated-values': 'tsv',
  'application/json': 'json',
  'application/xml': 'xml',
};
const GRAPH_FORMATS: Record<string, string> = {
  'text/turtle': 'turtle',
  'application/n-triples': 'ntriples',
  'application/rdf+xml': 'rdfxml',
  'application/turtle': 'turtle',
  'text/n3': 'turtle',
  'text/plain': 'ntriples',
};

const SERVICE_DESCRIPTION = `@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
@prefix formats: <http://www.w3.org/ns/formats/> .

[] a sd:Service ;
  sd:endpoint <> ;
  sd:supportedLanguage sd:SPARQL11Query ;
  sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML, formats:SPARQL_Results_CSV,
    formats:SPARQL_Results_TSV, formats:Turtle, formats:N-Triples, formats:RDF_XML .
`;

export function sparqlRoutes(database: Database): Router {
  const handle: RequestHandler<{ namespace: string }> = async (request, response) => {
    const { namespace } = request.params;
    const parameters = parametersOf(request);
    if (request.method !== 'POST' && parameters.toString() === '') {
      await asCaller(database, response, (caller) => resolveNamespace(caller, namespace));
      send(response, negotiate(request, ['text/turtle']), SERVICE_DESCRIPTION);
    } else {
      await answer(database, namespace, parameters, request, response);
    }
  };
  const router = Router();
  router.route('/sparql/:namespace').get(handle).post(handle).all(allowOnly('GET', 'POST'));
  return router;
}

function parametersOf(request: Request): URLSearchParams {
  const parameters = queryOf(request);
  if (request.method !== 'POST') return parameters;
  if (request.is('application/x-www-form-urlencoded')) {
    for (const [name, value] of new URLSearchParams(bodyText(request))) parameters.append(name, value);
  } else if (request.is('application/sparql-query')) {
    parameters.append('query', bodyText(request));
  } else if (request.is('application/sparql-update')) {
    parameters.append('update', bodyText(request));
  } else {
    throw new Problem(415, 'the body must be application/sparql-query or application/x-www-form-urlencoded');
  }
  return parameters;
}

async function answer(
  database: Database,
  namespace: string,
  parameters: URLSearchParams,
  request: Request,
  response: Response,
) {
  if (parameters.has('update')) throw new Problem(400, 'SPARQL Update is not supported', { sqlstate: '0A000' });
  const [query, ...others] = parameters.getAll('query');
  if (query === undefined || others.length > 0) throw badArgument('the request must have exactly one query');

  const form = formOf(query);
  const formats = form === 'CONSTRUCT' || form === 'DESCRIBE' ? GRAPH_FORMATS : SOLUTION_FORMATS;
  // For what is no query, coa's syntax error says more than a complaint about media types.
  const mediaType = form === undefined ? 'application/sparql-results+json' : negotiate(request, Object.keys(formats));
  // Forms and some clients send these even when they are empty.
  const graphs = (name: string) => parameters.getAll(name).filter((iri) => iri !== '');
  const [defaultGraphs, namedGraphs] = [graphs('default-graph-uri'), graphs('named-graph-uri')].map((iris) =>
    iris.length > 0 ? iris : undefined,
  );
  const options = (defaultGraphs ?? namedGraphs) && { default_graphs: defaultGraphs, named_graphs: namedGraphs };

  const call = { name: 'sparql_text', namespace, arguments: { query, format: formats[mediaType], options } };
  const document = await asCaller(database, response, (caller) => callForValue(caller, call)).catch(
    (error: unknown) => {
      // Here 404 would say that the endpoint is missing, and not a term of the query.
      throw error instanceof Problem && error.status === 404
        ? new Problem(400, error.message, error.particulars)
        : error;
    },
  );
  send(response.vary('Accept'), mediaType, JSON.parse(document.text) as string);
}
