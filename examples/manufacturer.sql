-- The database that the manual's examples run on. It needs a superuser and a database without the example.

SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS coa;
RESET client_min_messages;

\ir manufacturer/load.sql
\ir manufacturer/semantics.sql
\ir manufacturer/bulletins.sql

SET coa.namespace = manufacturer;
