-- Editing, comparing, drawing, validating and accepting proposals.
BEGIN;
SELECT no_plan();

CREATE SCHEMA shop;
CREATE TABLE shop.customers (id integer PRIMARY KEY, name text NOT NULL, fax text);
CREATE TABLE shop.orders (id integer PRIMARY KEY, customer_id integer NOT NULL REFERENCES shop.customers,
                          amount integer, gone boolean NOT NULL DEFAULT false);
CREATE TABLE shop.notes (id integer PRIMARY KEY, name text);
CREATE TABLE shop."end {x}" (id integer PRIMARY KEY, "금액" integer);
INSERT INTO shop.customers VALUES (1, 'Ada', NULL);
INSERT INTO shop.orders VALUES (1, 1, 10), (2, 1, 30);
SELECT coa.create_namespace('shop'), coa.add_source('shop'), coa.scan() \gset
SELECT sum(coa.approve(id)) FROM coa.pending WHERE origin = 'declared' \gset

-- Edits of a first proposal.
SELECT coa.induce() AS p \gset
SELECT is(count(*), 0::bigint, 'an induced model has no errors') FROM coa.validate(:p) WHERE severity = 'error';
SELECT bag_eq(format('SELECT subject FROM coa.validate(%s) WHERE kind = ''disconnected_class''', :p),
              ARRAY[':Note', ':EndX'], 'classes with no link are warnings');
SELECT coa.edit_proposal(:p, 'Customer', '{"name": "Buyer", "synonyms": "client"}'),
  coa.edit_proposal(:p, ':customer', '{"name": ":placedBy"}'), coa.edit_proposal(:p, 'fax', '{"remove": true}'),
  coa.edit_proposal(:p, 'Buyer.name', '{"label": "full name", "description": "As on the passport"}'),
  coa.edit_proposal(:p, 'Note', '{"remove": true}') \gset
SELECT is(count(*), 0::bigint, 'an open proposal changes no fact') FROM coa.columns WHERE status = 'rejected';
SELECT throws_ok(format('SELECT coa.edit_proposal(%s, %L, %L)', :p, term, changes), state, NULL, term || ' ' || changes)
FROM (VALUES ('Customer', '{"label": "x"}', '42704'), ('Buyer', '{"name": "Order"}', '42710'),
  ('Buyer', '{"name": "two words"}', '42602'), ('Buyer', '{"lable": "x"}', '22023'), ('Buyer', '{"label": 1}', '22023'),
  ('Buyer', '[]', '22023'), ('placedBy', '{"label": "x"}', '22023'), ('Order.name', '{"label": "x"}', '42704'),
  ('Buyer.name', '{"name": "x"}', '22023'), ('Buyer', '{"superclasses": ["http://a/> . <b"]}', '42602')
) AS bad(term, changes, state);
SELECT is(coa.mermaid(:p), $$classDiagram
  class Buyer {
    integer id
    string name
  }
  class EndX {
    integer id
    integer 금액
  }
  class Order {
    integer id
    integer customerId
    integer amount
    boolean gone
  }
  Order --> "1" Buyer : placedBy
$$, 'the diagram shows the edits');
SELECT is(coa.mermaid(:p, '{"classes": ["Buyer"], "attributes": false}'),
  E'classDiagram\n  class Buyer\n  class Order\n  Order --> "1" Buyer : placedBy\n', 'or one class and its neighbours');
SELECT is(coa.accept(:p), 1::bigint, 'warnings do not block');
SELECT is(coa.sparql('SELECT DISTINCT ?n { [] :placedBy [ a :Buyer ; :name ?n ] }'), '{"n": "Ada"}', 'edits are published');
SELECT results_eq($$SELECT label, description FROM coa.properties WHERE name = 'name'$$,
                  $$VALUES ('full name', 'As on the passport')$$);
SELECT is_empty('SELECT * FROM coa.diff(coa.induce())', 'and outlast the next induction');
SELECT is_empty('TABLE coa.aliases', 'a name that was never published leaves no alias');
SELECT throws_ok(format($$SELECT coa.edit_proposal(%s, 'Buyer', '{"label": "x"}')$$, :p), '55000');

-- Comparing.
ALTER TABLE shop.orders ADD memo text, ALTER amount TYPE bigint;
SELECT coa.scan(), coa.approve('orders.memo'), coa.reject('"end {x}"."금액"') \gset
SELECT coa.edit_proposal(coa.induce(), 'Order', '{"name": "Sale", "label": "order"}') AS p \gset
SELECT bag_eq(format('SELECT * FROM coa.diff(%s) WHERE aspect IS DISTINCT FROM ''role''', :p), $$VALUES
  ('renamed', 'class', ':Sale', 'name', ':Order', ':Sale'), ('added', 'alias', ':Order', NULL, NULL, ':Sale'),
  ('removed', 'property', ':EndX.금액', NULL, 'shop."end {x}"."금액", integer', NULL),
  ('changed', 'property', ':Sale.amount', 'sql_type', 'integer', 'bigint'),
  ('added', 'property', ':Sale.memo', NULL, NULL, 'shop.orders.memo, text')$$, 'diff');
CREATE TEMP TABLE promised AS SELECT * FROM coa.diff(:p);
SELECT coa.accept(:p) \gset
SELECT bag_eq('SELECT * FROM coa.diff_versions(1)', 'TABLE promised', 'versions compare in the same way');

-- Renaming what is published.
SELECT coa.create_class('BigSale', 'orders', 'amount > 20'), coa.create_metric('revenue', 'sum(orders.amount)') \gset
SELECT count(*) FROM coa.import_ontology(
  '<https://coa.example/shop/schema#Sale> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:x:Event> .') \gset
SELECT coa.rename_term('Sale', 'Deal'), coa.rename_term(':amount', 'total'), coa.rename_term('BigSale', 'BigDeal') \gset
SELECT is(coa.sparql(format('SELECT (SUM(?a) AS ?s) { [] a %s ; %s ?a }', class, property)) ->> 's', expected,
          class || ' ' || property)
FROM (VALUES (':Deal', ':total', '40'), (':Sale', ':amount', '40'), (':Order', ':total', '40'),
             ('<urn:x:Event>', ':total', '40'), (':BigSale', ':total', '30')) AS names(class, property, expected);
SELECT is(count(*), 1::bigint, 'shapes may use former names') FROM coa.violations(
  '[] sh:targetClass :Order ; sh:property [ sh:path :amount ; sh:maxInclusive 20 ] .');
SELECT is_empty('SELECT * FROM coa.diff(coa.induce())', 'induction keeps the new names');
SELECT coa.rename_term('Deal', 'Order'), coa.drop_alias('Sale') \gset
SELECT bag_eq('SELECT alias || '' '' || name FROM coa.aliases', ARRAY['Deal Order', 'amount total', 'BigSale BigDeal']);
SELECT throws_ok($$SELECT coa.sparql('ASK { [] a :Sale }')$$, '42704');
SELECT coa.reject('orders.memo'), coa.rename_term('gone', 'deleted') \gset
SELECT is(coa.sparql('ASK { [] :deleted false OPTIONAL { [] :memo [] } }'), '{"boolean": true}',
          'a rename publishes nothing else');
SELECT coa.accept(coa.induce()) \gset

-- Each kind of error.
CREATE FUNCTION pg_temp.errors(setup text, edits jsonb DEFAULT '{}') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  proposal bigint;
  errors text;
BEGIN
  EXECUTE setup;
  proposal := coa.induce();
  PERFORM coa.edit_proposal(proposal, key, value) FROM jsonb_each(edits);
  SELECT string_agg(kind || ' ' || regexp_replace(subject, '.*#|>', '', 'g'), ', ' ORDER BY kind, subject) INTO errors
  FROM coa.validate(proposal) WHERE severity = 'error';
  PERFORM coa.accept(proposal);
  RAISE EXCEPTION 'undo';
EXCEPTION
  WHEN raise_exception THEN RETURN 'accepted';
  WHEN object_not_in_prerequisite_state THEN RETURN errors;
END
$$;
SELECT is(pg_temp.errors(setup, edits::jsonb), expected, expected) FROM (VALUES
  ('', '{"Buyer": {"superclasses": ["https://schema.org/Person"]}}', 'accepted'),
  ('', '{"Buyer": {"superclasses": ["Order"]}, "Order": {"superclasses": "Buyer"}}', 'cycle :Buyer'),
  ('', '{"Buyer": {"superclasses": ["EndX"], "disjoint_with": ["EndX"]}}',
   'unsatisfiable_class :BigDeal, unsatisfiable_class :Buyer, unsatisfiable_class :Order'),
  ('ALTER TABLE shop.customers DROP name', '{}', 'broken_mapping Buyer'),
  ('DROP TABLE shop."end {x}"', '{}', 'broken_mapping EndX'),
  ($$SELECT coa.set_filter('orders', 'not gone'); ALTER TABLE shop.orders ALTER gone DROP DEFAULT, ALTER gone TYPE text$$,
   '{}', 'broken_mapping BigDeal, broken_mapping Order, broken_metric revenue'),
  ('', '{"total": {"remove": true}}', 'broken_metric revenue')) AS cases(setup, edits, expected);

SELECT count(*) FROM coa.import_ontology('<urn:x:Thing> a <http://www.w3.org/2002/07/owl#Class> .', options => '{"iri": "urn:x"}') \gset
SELECT results_eq($$SELECT severity, subject FROM coa.validate() WHERE kind = 'missing_label'$$,
                  $$VALUES ('warning', '<urn:x:Thing>')$$, 'the current version can be validated');

SELECT coa.create_dimension('customers.initial', 'left(name, 1)') \gset
SELECT results_eq($$SELECT severity, subject FROM coa.validate(coa.edit_proposal(coa.induce(), 'name', '{"remove": true}'))
                    WHERE kind = 'broken_dimension'$$, $$VALUES ('warning', 'shop.customers.initial')$$);

-- Force.
SELECT coa.drop_class('BigDeal'), coa.reject('orders.amount') \gset
SET LOCAL client_min_messages = error;
SELECT bag_eq($$SELECT step FROM coa.quickstart('shop') WHERE detail ~ 'revenue|stays current'$$, ARRAY['error', 'accept'],
              'quickstart stops at an error too');
SELECT coa.induce() AS p, coa.induce() AS rival \gset
SELECT throws_ok(format('SELECT coa.accept(%s)', :p), '55000', format('proposal %s has 1 error', :p));
SELECT coa.accept(:p, '{"force": true}') \gset
SELECT ok(forced AND reason LIKE '%forced past 1 error' AND forced_errors[1] LIKE 'Metric "revenue"%', 'force is recorded')
FROM coa.versions WHERE is_current;
SELECT is(forced_by, current_user::text, 'on the proposal too') FROM coa.proposals WHERE id = :p;
SELECT is(count(*), 1::bigint, 'and nowhere else') FROM coa.versions WHERE forced;
SELECT lives_ok(format('SELECT coa.accept(%s)', :p), 'accepting it again is harmless');
SELECT coa.revert(1) \gset
SELECT results_eq(format('SELECT kind FROM coa.validate(%s)', :rival), ARRAY['stale'], 'a stale proposal says so');
SELECT throws_ok(format($$SELECT coa.accept(%s, '{"force": true}')$$, :rival), '55000', NULL, 'and cannot be forced');

-- Rights.
CREATE ROLE proposals_reader;
CREATE ROLE proposals_steward;
SELECT coa.grant_access('proposals_reader', 'reader'), coa.grant_access('proposals_steward', 'steward'),
  coa.create_metric('sales', 'count(orders)') \gset
SET ROLE proposals_reader;
SELECT alike(coa.mermaid(), 'classDiagram%', 'a reader may draw the published version');
SELECT throws_ok(format('SELECT coa.%s(%s)', name, :rival), '42501') FROM unnest('{validate,diff,mermaid}'::text[]) AS name;
SET ROLE proposals_steward;
SELECT results_eq($$SELECT severity, kind FROM coa.validate() WHERE subject = 'sales'$$,
                  $$VALUES ('warning', 'not_checked')$$, 'what the caller may not read is no error');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
