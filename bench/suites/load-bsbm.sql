-- Scales BSBM's 1,000 products, which are already in the schema public, to :products. :suite is the suite's directory.
-- Each copy has its own producers, vendors, reviewers, offers and reviews. Types and features grow with the square root
-- of the number of copies, so both they and the products that share one become more.
SET client_min_messages = warning;
SET maintenance_work_mem = '512MB';
ALTER SCHEMA public RENAME TO seed;
CREATE SCHEMA public;
\i :suite/schema.sql

-- Keys are built last.
CREATE TABLE seed.constraints AS
SELECT conrelid::regclass::text AS relation, conname AS name, contype AS kind, pg_get_constraintdef(oid) AS definition
FROM pg_constraint
WHERE connamespace = 'public'::regnamespace AND contype IN ('p', 'f');
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', relation, name) FROM seed.constraints ORDER BY kind \gexec
SELECT format('ALTER TABLE %I SET UNLOGGED', tablename) FROM pg_tables WHERE schemaname = 'public' \gexec

-- What each copy adds to the keys.
CREATE TABLE seed.copies AS
SELECT n, n = family AS has_own_types,
       family * (SELECT max(nr) FROM seed.producttype) AS type,
       family * (SELECT max(nr) FROM seed.productfeature) AS feature,
       n * (SELECT max(nr) FROM seed.producer) AS producer,
       n * (SELECT max(nr) FROM seed.product) AS product,
       n * (SELECT max(nr) FROM seed.vendor) AS vendor,
       n * (SELECT max(nr) FROM seed.offer) AS offer,
       n * (SELECT max(nr) FROM seed.person) AS person,
       n * (SELECT max(publisher) FROM seed.person) AS site,
       n * (SELECT max(nr) FROM seed.review) AS review
FROM generate_series(0, :products / 1000 - 1) AS n,
     mod(n, round(sqrt(:products / 1000))::integer) AS family;

-- OFFSET 0 in a lateral subquery writes one copy after the other, so that rows lie in the order of their keys.
INSERT INTO producttype
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT nr + c.type, label, comment, parent + c.type, publisher, publishdate FROM seed.producttype OFFSET 0) AS s
WHERE c.has_own_types;

INSERT INTO productfeature
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT nr + c.feature, label, comment, publisher, publishdate FROM seed.productfeature OFFSET 0) AS s
WHERE c.has_own_types;

INSERT INTO producer
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT nr + c.producer, label, comment, homepage, country, publisher + c.producer, publishdate
  FROM seed.producer OFFSET 0) AS s;

-- Labels are made unique, so that a LIMIT has one right answer. The numbers that queries filter on come from another
-- product in each copy, which keeps their distribution.
INSERT INTO product
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT p.nr + c.product, p.label || ' ' || p.nr + c.product, p.comment, p.producer + c.producer,
         o.propertynum1, o.propertynum2, o.propertynum3, p.propertynum4, p.propertynum5, p.propertynum6,
         p.propertytex1, p.propertytex2, p.propertytex3, p.propertytex4, p.propertytex5, p.propertytex6,
         p.publisher + c.producer, p.publishdate
  FROM seed.product AS p
  JOIN seed.product AS o ON o.nr = (p.nr - 1 + 37 * c.n) % 1000 + 1
  ORDER BY p.nr OFFSET 0) AS s;

INSERT INTO producttypeproduct
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT product + c.product, producttype + c.type FROM seed.producttypeproduct OFFSET 0) AS s;

INSERT INTO productfeatureproduct
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT product + c.product, productfeature + c.feature FROM seed.productfeatureproduct OFFSET 0) AS s;

-- None of the seed's few vendors is in the country that query 7 asks for, so vendors take the reviewers' countries.
INSERT INTO vendor
SELECT v.nr + c.vendor, v.label, v.comment, v.homepage, p.country, v.publisher + c.vendor, v.publishdate
FROM seed.copies AS c
CROSS JOIN seed.vendor AS v
JOIN seed.person AS p ON p.nr = (v.nr + c.vendor) % (SELECT max(nr) FROM seed.person) + 1
ORDER BY 1;

INSERT INTO offer
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT nr + c.offer, product + c.product, producer + c.producer, vendor + c.vendor, price, validfrom, validto,
         deliverydays, offerwebpage || c.n, publisher + c.vendor, publishdate
  FROM seed.offer OFFSET 0) AS s;

INSERT INTO person
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT nr + c.person, name, mbox_sha1sum, country, publisher + c.site, publishdate FROM seed.person OFFSET 0) AS s;

INSERT INTO review
SELECT s.* FROM seed.copies AS c, LATERAL (
  SELECT nr + c.review, product + c.product, producer + c.producer, person + c.person, reviewdate, title, text,
         language, rating1, rating2, rating3, rating4, publisher + c.site, publishdate
  FROM seed.review OFFSET 0) AS s;

SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', relation, name, definition)
FROM seed.constraints ORDER BY kind DESC \gexec
\i :suite/indexes.sql
-- Without these, whole-table scans in queries 5 and 11 take most of the mix's time, whoever wrote the SQL.
\if :extra_indexes
  CREATE INDEX ON productfeatureproduct (productfeature);
  CREATE INDEX ON offer (offerwebpage);
  CREATE INDEX ON vendor (homepage);
  CREATE INDEX ON producer (homepage);
\endif
DROP SCHEMA seed CASCADE;
VACUUM ANALYZE;
