-- Quoted names in camel case, readings by the day, work with a life of three dates, and people in two roles.
CREATE SCHEMA windfarm; SET search_path = windfarm;
CREATE TABLE "Site" ("SiteId" int PRIMARY KEY, "Name" text, "Country" text, "IsOffshore" boolean);
CREATE TABLE "Turbine" ("TurbineId" int PRIMARY KEY, "SiteId" int REFERENCES "Site", "SerialNumber" text, "Model" text,
  "CapacityKw" int, "InstalledOn" date, "Status" text);
CREATE TABLE "Technician" ("TechnicianId" int PRIMARY KEY, "Name" text, "Title" text, "SiteId" int REFERENCES "Site",
  "HiredOn" date, "Salary" numeric);
CREATE TABLE "WorkOrder" ("WorkOrderId" int PRIMARY KEY, "Title" text, "TurbineId" int REFERENCES "Turbine",
  "TechnicianId" int REFERENCES "Technician", "Type" text, "Severity" text, "OpenedOn" date, "DueOn" date, "ClosedOn" date,
  "LaborHours" numeric, "Cost" numeric);
CREATE TABLE "Reading" ("TurbineId" int REFERENCES "Turbine", "ReadingDate" date, "EnergyKwh" numeric, "WindSpeed" numeric,
  "DowntimeMinutes" int, PRIMARY KEY ("TurbineId", "ReadingDate"));
INSERT INTO "Site" VALUES (1, 'Skerry', 'Norway', true), (2, 'Highmoor', 'Ireland', false), (3, 'Dunmore', 'Ireland', false), (4, 'Tern Bank', 'Denmark', true);
INSERT INTO "Turbine" SELECT i, 1 + floor(sqrt(i - 1)), 'WT-' || 100 + i, (ARRAY['Gale','Zephyr','Gale'])[1 + i % 3], 1500 + i * 700 % 2900,
  date '2015-03-01' + i * 333, (ARRAY['running','running','stopped','running'])[1 + i % 4] FROM generate_series(1, 9) i;
INSERT INTO "Technician" SELECT i, (ARRAY['Aron','Britt','Ciara','Dag','Eira','Finn'])[i], (ARRAY['Electrician','Rigger','Inspector'])[1 + i % 3],
  1 + i % 3, date '2017-01-09' + i * 401, 41000 + i * 7300 % 23000 FROM generate_series(1, 6) i;
INSERT INTO "WorkOrder" SELECT i, (ARRAY['Gearbox noise','Blade crack','Oil change'])[1 + i % 3], 1 + floor(sqrt(i * 3 % 59)),
  CASE WHEN i % 9 > 0 THEN 1 + floor(sqrt(i * 7 % 23)) END, (ARRAY['preventive','corrective','corrective'])[1 + i * i % 5 % 3],
  (ARRAY['minor','major','minor','critical'])[1 + i % 4], day, day + 14, CASE WHEN i % 6 > 0 THEN day + i * 5 % 27 END,
  1 + i * 3 % 17, 90 + i * 137 % 2100 FROM generate_series(1, 110) i, LATERAL (SELECT date '2025-05-14' - i * 4) t (day);
INSERT INTO "Reading" SELECT t, date '2025-05-14' - d * 3, 900 + (t * 131 + d * 71) % 5000, 3 + (t + d * 7) % 13, (t * d) % 7 * 20
  FROM generate_series(1, 8) t, generate_series(1, 60) d;
