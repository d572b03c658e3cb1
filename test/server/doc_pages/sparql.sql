CREATE SCHEMA orchard;
CREATE TABLE orchard.growers (id integer PRIMARY KEY, name text);
CREATE TABLE orchard.harvests (id integer PRIMARY KEY, grower_id integer REFERENCES orchard.growers, fruit text,
                               kilos integer, picked_on date);
INSERT INTO orchard.growers VALUES (1, 'North Farm'), (2, 'South Farm');
INSERT INTO orchard.harvests VALUES (1, 1, 'pear', 40, '2025-09-01');
SELECT coa.quickstart('orchard');
