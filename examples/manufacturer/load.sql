-- An appliance maker, its dealers and their warranty claims. Run as a superuser:
--
--   psql -f examples/manufacturer/load.sql [-v claims=1000000] [-v today=2026-06-15]
--
-- The same two values always give the same rows. This needs no coa; semantics.sql adds that.

\set ON_ERROR_STOP on
\encoding UTF8
\if :{?claims}
\else
  \set claims 20000
\endif
\if :{?today}
\else
  SELECT current_date AS today \gset
\endif

BEGIN;
CREATE SCHEMA manufacturer;
SET LOCAL search_path = manufacturer;
SET LOCAL client_min_messages = warning;
\ir tables.sql
\ir rows.sql
\ir indexes.sql
\ir access.sql
COMMIT;

VACUUM (ANALYZE) manufacturer.product_families, manufacturer.products, manufacturer.parts, manufacturer.product_parts,
  manufacturer.lots, manufacturer.dealers, manufacturer.shipments, manufacturer.warranty_claims,
  manufacturer_access.dealer_roles;
