-- Lets the example's roles sign in, and makes headquarters a steward. Run as a superuser, after semantics.sql:
--
--   psql -f examples/manufacturer/logins.sql -v password=...

\set ON_ERROR_STOP on

-- The last of these comes with actions.sql.
SELECT format('ALTER ROLE %I LOGIN PASSWORD %L', rolname, :'password') FROM pg_roles
WHERE rolname IN ('demo_headquarters', 'demo_dealer_a', 'demo_dealer_b', 'demo_quality_manager') \gexec

SELECT coa.grant_access('demo_headquarters', 'steward', namespace => 'manufacturer');
