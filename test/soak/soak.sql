-- Four tenants share the table sales. A sale of tenant n is for 1000^n, so one row of another shows in any total.
CREATE SCHEMA soak;
CREATE TABLE soak.regions (id integer PRIMARY KEY, name text NOT NULL);
INSERT INTO soak.regions VALUES (0, 'North'), (1, 'South');
CREATE TABLE soak.sales (
  id integer PRIMARY KEY, tenant text NOT NULL, region_id integer NOT NULL REFERENCES soak.regions, amount bigint NOT NULL);
INSERT INTO soak.sales SELECT i, 'tenant_' || i % 4, i / 4 % 2, 1000 ^ (i % 4) FROM generate_series(0, 39) AS i;
ALTER TABLE soak.sales ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON soak.sales USING (tenant = current_user);

-- The number of rows that show is the number of changes so far: to the version for ticks, to the policy for tocks.
CREATE TABLE soak.ticks (id integer PRIMARY KEY);
CREATE TABLE soak.tocks (id integer PRIMARY KEY);
INSERT INTO soak.ticks SELECT generate_series(1, 2000);
INSERT INTO soak.tocks TABLE soak.ticks;
ALTER TABLE soak.tocks ENABLE ROW LEVEL SECURITY;
CREATE POLICY counted ON soak.tocks USING (id <= 0);

CREATE TABLE soak.secrets (id integer PRIMARY KEY);
INSERT INTO soak.secrets VALUES (1);

CREATE ROLE tenants;
CREATE ROLE confidants;
CREATE ROLE tenant_0 LOGIN IN ROLE tenants, confidants;
CREATE ROLE tenant_1 LOGIN IN ROLE tenants, confidants;
CREATE ROLE tenant_2 LOGIN IN ROLE tenants, confidants;
CREATE ROLE tenant_3 LOGIN IN ROLE tenants, confidants;
GRANT USAGE ON SCHEMA soak TO tenants;
GRANT SELECT ON soak.regions, soak.sales, soak.ticks, soak.tocks TO tenants;
GRANT SELECT ON soak.secrets TO confidants;

SELECT coa.quickstart('soak');
SELECT coa.grant_access('tenants', 'reader');
SELECT coa.set_filter('ticks', 'id <= 0');
SELECT coa.create_metric('revenue', 'sum(sales.amount)');
SELECT coa.create_metric('tick_count', 'count(ticks.id)');
SELECT coa.create_metric('secret_count', 'count(secrets.id)');
SELECT coa.create_metric_view('public.revenues', '{revenue}', '{regions.name}');
SELECT coa.create_metric_view('public.tick_counts', '{tick_count}');
SELECT coa.create_metric_view('public.secret_counts', '{secret_count}');
GRANT SELECT ON revenues, tick_counts, secret_counts TO tenants;
