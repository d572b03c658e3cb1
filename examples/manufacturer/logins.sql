-- Lets the example's roles sign in, and makes headquarters a steward. Run as a superuser, after semantics.sql:
--
--   psql -f examples/manufacturer/logins.sql -v password=...

\set ON_ERROR_STOP on

ALTER ROLE demo_headquarters LOGIN PASSWORD :'password';
ALTER ROLE demo_dealer_a LOGIN PASSWORD :'password';
ALTER ROLE demo_dealer_b LOGIN PASSWORD :'password';

SELECT coa.grant_access('demo_headquarters', 'steward', namespace => 'manufacturer');
