-- Puts every feature that stores something to use, on the manufacturer example.

SET search_path = manufacturer;
ALTER ROLE demo_headquarters LOGIN;
ALTER ROLE demo_dealer_a LOGIN;

SELECT coa.set_filter('parts', 'unit_cost < 100000'), coa.create_class('RecalledLot', 'lots', $$status = 'R'$$);
SELECT coa.rename_term(':listPrice', 'retailPrice');
SELECT coa.create_dimension('warranty_claims.size', $$CASE WHEN amount > 200 THEN 'large' ELSE 'small' END$$);
SELECT coa.verify_question('Who sells in 서울?', $$SELECT name FROM dealers WHERE region = '서울'$$);
SELECT coa.import_ontology($$
  @prefix m: <https://coa.example/manufacturer/schema#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  <urn:parties> a <http://www.w3.org/2002/07/owl#Ontology> . m:Dealer rdfs:subClassOf <urn:Party> .$$);

CREATE TABLE public.colours (id integer PRIMARY KEY, name text);
INSERT INTO public.colours VALUES (1, 'red');
GRANT SELECT ON public.colours TO PUBLIC;
SELECT coa.import_mapping($$
  @prefix rr: <http://www.w3.org/ns/r2rml#> .
  <urn:map:colours> rr:logicalTable [ rr:tableName "public.colours" ] ; rr:subjectMap [ rr:template "urn:colour:{id}" ] ;
    rr:predicateObjectMap [ rr:predicate <urn:named> ; rr:objectMap [ rr:column "name" ] ] .$$);

SELECT coa.load_graph('<urn:plant> <urn:named> "공장"@ko ; <urn:opened> 1999 ; <urn:near> [ <urn:named> "a\n\"river\"" ] .',
                      graph => 'urn:places');
SELECT coa.grant_graph('public', 'urn:places');

SELECT coa.create_sparql_view('public.regions', 'SELECT DISTINCT ?region { ?d :region ?region }');
SELECT coa.create_metric_view('public.claims', '{claim_count, claim_amount}', '{dealers.region, lots.status}');
GRANT SELECT ON public.regions, public.claims TO PUBLIC;
SELECT coa.create_rollup('by_region', '{claim_amount}', '{dealers.region}');

SELECT coa.add_model('unused', 'openai', 'http://127.0.0.1:9/v1', 'none'), coa.add_endpoint('http://127.0.0.1:9/sparql');
SELECT coa.set_prompt(name, prompt || ' Be brief.') FROM coa.prompts ORDER BY name LIMIT 1;
SELECT coa.ask('claim count', jsonb_build_object('conversation', coa.create_conversation('Claims')));
SELECT coa.scan('{"background": true}') ->> 'job' AS job \gset
SELECT coa.wait_for_job(:job);
SELECT coa.induce();

SELECT coa.add_document('seals.md', E'# Door seals\nThe gaskets of lot L-2231 were cured too briefly.');
SELECT coa.add_document('seals.md', E'# Door seals\nThe gaskets of lot L-2231 were cured too briefly. Replace them.');
SELECT coa.add_document('board.md', 'Gaskets will cost more next year.', '{"roles": ["demo_headquarters"]}');
SELECT coa.add_document_column('part_names', 'parts.name');
SELECT coa.record_assertion('The gaskets caused the leaks.', '[{"document": "seals.md", "chunk": 1}]', 'first run');

SELECT coa.create_template('lot_status', 'SELECT ?status { ?lot :lotNumber $number ; :status ?status }',
                           '{"number": "string"}');
SELECT coa.create_template('all_claims', 'SELECT (COUNT(*) AS ?n) { ?c a :WarrantyClaim }',
                           options => '{"run_as": "owner", "roles": ["demo_dealers", "demo_headquarters"]}');
SELECT coa.limit_role('demo_dealer_b', '{"templates": true}');

SELECT min(id) AS lot FROM lots WHERE status = 'N' \gset
SET SESSION AUTHORIZATION demo_headquarters;
SELECT run FROM coa.propose_action('hold_lot', ARRAY['lots/' || :lot]) \gset
SET SESSION AUTHORIZATION demo_quality_manager;
SELECT coa.review_action(:run, true);
RESET SESSION AUTHORIZATION;
SELECT coa.promote_action('hold_lot');
