-- Targets, approval, and a steward's keys and joins.
BEGIN;
SELECT no_plan();

CREATE SCHEMA a;
CREATE SCHEMA b;
CREATE TABLE a.customers (id integer PRIMARY KEY, name text, ssn text);
CREATE TABLE a.orders (id integer PRIMARY KEY, customer_id integer REFERENCES a.customers);
CREATE TABLE b.orders (id integer PRIMARY KEY);
CREATE TABLE a."Log.Lines" ("Line No" integer, "고객" integer, level text);
INSERT INTO a."Log.Lines" VALUES (1, 1, 'x'), (2, 1, NULL);
SELECT coa.create_namespace('n'), coa.add_source('a'), coa.add_source('b'), coa.scan() \gset

CREATE TEMPORARY VIEW names AS SELECT class || '.' || name FROM coa.properties;

SELECT throws_ok('SELECT coa.induce()', '55000', 'namespace "n" has no approved table');
SELECT throws_ok('SELECT coa.approve(NULL)', '22004');
SELECT throws_ok('SELECT coa.reject(NULL::bigint)', '22004');
SELECT throws_ok('SELECT coa.approve(-1)', '42704');
SELECT throws_ok($$SELECT coa.approve('orders')$$, '42P09', 'target "orders" is ambiguous');
SELECT throws_ok($$SELECT coa.approve('orders.id')$$, '42P09');
SELECT throws_ok($$SELECT coa.approve('custmers')$$, '42P01');
SELECT throws_ok($$SELECT coa.approve('customers.nmae')$$, '42703');
SELECT throws_ok(format('SELECT coa.approve(%L)', target), '42602', NULL, format('refuses the target "%s"', target))
FROM unnest(ARRAY['', 'a.', 'a.b.c.d', 'customers; DROP TABLE a.customers', '"open']) AS target;

SELECT is(coa.reject(' A . Customers . SSN '), 1::bigint, 'a target is read as SQL reads it');
SELECT is(coa.approve('customers'), 5::bigint, 'a table brings its pending columns, keys and joins');
SELECT coa.accept(coa.induce()) \gset
SELECT set_eq('TABLE names', ARRAY['Customer.id', 'Customer.name'], 'only what is approved is induced');

SELECT coa.approve(id) FROM coa.pending WHERE target = 'a.orders' \gset
SELECT coa.reject('b.orders'), coa.accept(coa.induce()) \gset
SELECT set_has('TABLE names', $$VALUES ('Order.customer')$$, 'an id from the view pending approves too');
SELECT coa.reject('customers'), coa.approve_all(), coa.accept(coa.induce()) \gset
SELECT set_eq($$SELECT name FROM coa.properties WHERE class = 'Order'$$, ARRAY['id', 'customerId'],
  'a foreign key to a rejected table leaves a plain value');
SELECT is_empty('TABLE coa.pending', 'the parts of a rejected table are not pending');
SELECT is((SELECT count(*) FROM coa.tables WHERE status = 'rejected'), 2::bigint, 'approve_all keeps rejections');
SELECT coa.approve('customers') \gset

SELECT coa.create_namespace('other') \gset
SELECT throws_ok(format('SELECT coa.reject(%s, namespace => ''other'')', min(id)), '42704', NULL,
  'an id of another namespace is unknown') FROM coa.tables;
SELECT coa.drop_namespace('other') \gset

SELECT throws_ok($$SELECT coa.set_key('"Log.Lines"', '{고객}')$$, '23505');
SELECT throws_ok($$SELECT coa.set_key('"Log.Lines"', '{level}')$$, '23502');
SELECT throws_ok($$SELECT coa.set_key('"Log.Lines"', '{}')$$, '22023');
SELECT throws_ok($$SELECT coa.set_key('"Log.Lines"', NULL)$$, '22004');
SELECT throws_ok($$SELECT coa.set_key('"Log.Lines"', '{NULL}')$$, '42703');
SELECT throws_ok($$SELECT coa.set_key('"Log.Lines"', '{level,LEVEL}')$$, '42701');
SELECT throws_ok($$SELECT coa.set_key('customers.id', '{id}')$$, '42809');
SELECT throws_ok($$SELECT coa.set_key('customers', '{id}', '{"check": "no"}')$$, '22023');
SELECT coa.set_key('"Log.Lines"', '{고객,Line No}') \gset
SELECT coa.set_key('"Log.Lines"', ARRAY['"Line No"']), coa.accept(coa.induce()) \gset
SELECT results_eq($$SELECT columns, origin, status FROM coa.keys WHERE table_name = 'Log.Lines'$$,
  $$VALUES ('{"Line No"}'::text[], 'steward', 'approved')$$, 'set_key replaces the steward''s key');
SELECT is((SELECT key_columns FROM coa.classes WHERE name = 'LogLine'), '{"Line No"}', 'and rows get IRIs from it');
SELECT coa.drop_key('"Log.Lines"'), coa.set_key('customers', '{id}') \gset
SELECT coa.drop_key('customers') \gset
SELECT set_eq($$SELECT table_name, origin FROM coa.keys WHERE table_name <> 'orders'$$,
  $$VALUES ('customers', 'declared')$$, 'drop_key leaves a declared key in place');
SELECT throws_ok($$SELECT coa.drop_key('customers')$$, '42704');

CREATE ROLE steward;
GRANT USAGE ON SCHEMA a TO steward;
SELECT coa.grant_access('steward', 'steward') \gset
SET ROLE steward;
SELECT throws_ok($$SELECT coa.set_key('customers', '{ssn}')$$, '42501', NULL, 'rows are read with the caller''s rights');
SELECT lives_ok($$SELECT coa.set_key('customers', '{ssn}', '{"check": false}')$$, 'the check can be waived');
SELECT throws_ok($$SELECT coa.add_source('b')$$, '42501');
RESET ROLE;

SELECT throws_ok($$SELECT coa.set_join('"Log.Lines"', '{level}', 'customers', '{id}')$$, '42804');
SELECT throws_ok($$SELECT coa.set_join('"Log.Lines"', '{고객}', 'customers', '{id,name}')$$, '42830');
SELECT throws_ok($$SELECT coa.set_join('customers', '{id}', 'customers', '{id}')$$, '42830');
SELECT throws_ok($$SELECT coa.set_join(NULL, '{id}', 'customers', '{id}')$$, '22004');
SELECT is(coa.set_join('"Log.Lines"', '{고객,level}', 'customers', '{id,name}'),
  coa.set_join('"Log.Lines"', '{level,고객}', 'customers', '{name,id}'), 'the order of a join''s pairs does not matter');
SELECT coa.accept(coa.induce()) \gset
SELECT results_eq($$SELECT name, origin FROM coa.properties WHERE class = 'LogLine' AND kind = 'link'$$,
  $$VALUES ('customer', 'steward')$$, 'a steward''s join is a link');
SELECT coa.drop_join('"Log.Lines"', '{고객,level}', 'customers', '{id,name}'),
  coa.drop_join('a.orders', '{customer_id}', 'customers', '{id}'), coa.scan() \gset
SELECT results_eq('SELECT from_table, status FROM coa.joins', $$VALUES ('orders', 'rejected')$$,
  'drop_join deletes a steward''s join and rejects a declared one, for good');
SELECT throws_ok($$SELECT coa.drop_join('"Log.Lines"', '{고객}', 'customers', '{id}')$$, '42704');

CREATE SCHEMA clinic;
CREATE TABLE clinic.people (id integer PRIMARY KEY, ssn text UNIQUE);
CREATE TABLE clinic.visits (id integer PRIMARY KEY, doctor_id integer REFERENCES clinic.people,
  donor_id integer REFERENCES clinic.people, patient text REFERENCES clinic.people (ssn));
CREATE ROLE receptionist;
SELECT count(*) FROM coa.quickstart('clinic') \gset
SET LOCAL coa.namespace = 'clinic';
SELECT coa.reject('people.ssn'), coa.reject('visits.donor_id'), coa.grant_access('receptionist', 'reader') \gset
SELECT is((SELECT count(*) FROM coa.joins WHERE namespace = 'clinic'), 3::bigint, 'an owner sees every join');
SET ROLE receptionist;
SELECT is(ARRAY(SELECT from_columns[1] FROM coa.joins WHERE namespace = 'clinic'), ARRAY['doctor_id'],
  'a reader sees no join with a rejected column at either end');
SELECT is(ARRAY(SELECT columns[1] FROM coa.keys WHERE namespace = 'clinic' AND table_name = 'people'), ARRAY['id'],
  'nor a key with one');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
