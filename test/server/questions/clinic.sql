-- Prefixed and shortened names, dates as text, and no declared links.
CREATE SCHEMA clinic; SET search_path = clinic;
CREATE TABLE tbl_patient (pat_id int PRIMARY KEY, pat_fname text, pat_lname text, pat_dob date, pat_sex char(1), pat_city text,
  pat_weight_kg numeric, pat_insurer text);
CREATE TABLE tbl_doctor (doc_id int PRIMARY KEY, doc_name text, doc_specialty text, doc_salary int, doc_yrs_experience int);
CREATE TABLE tbl_appt (appt_id int PRIMARY KEY, pat_id int, doc_id int, appt_dt text, appt_status text, appt_fee numeric,
  appt_duration_min int);
CREATE TABLE tbl_drug (drug_id int PRIMARY KEY, drug_name text, drug_mfr text, unit_price numeric);
CREATE TABLE tbl_prescription (presc_id int PRIMARY KEY, appt_id int, drug_id int, qty int, start_dt date, end_dt date);
INSERT INTO tbl_patient SELECT i, (ARRAY['Amy','Ben','Cara','Dev','Eli','Fay','Gus','Hana','Ivo','Jill'])[i],
  (ARRAY['Stone','Park','Diaz','Shah','Cohen','Wong','Olsen','Sato','Petrov','Reed'])[i], date '1950-03-20' + i * 7919 % 23000,
  (ARRAY['M','F'])[1 + i % 2], (ARRAY['Leeds','York','Leeds','Hull'])[1 + i % 4], 50 + i * 13 % 47,
  (ARRAY['Medisure', NULL, 'CarePlus'])[1 + i % 3] FROM generate_series(1, 10) i;
INSERT INTO tbl_doctor VALUES (101, 'Alice Grey', 'Cardiology', 150000, 20), (102, 'Bruno Hale', 'Dermatology', 120000, 8),
  (103, 'Chen Li', 'Cardiology', 135000, 12), (104, 'Dora Voss', 'Pediatrics', 99000, 3), (105, 'Emil Ray', 'Neurology', 160000, 25);
INSERT INTO tbl_appt SELECT 1000 + i, 1 + floor(sqrt(i * 7 % 79)), 101 + floor(sqrt(i * 3 % 16)), (date '2025-05-14' - i * i / 20 - i)::text,
  (ARRAY['completed','cancelled','completed','no_show','completed'])[1 + i % 5], 40 + i * 17 % 131, 10 + i * 5 % 45 FROM generate_series(1, 90) i;
INSERT INTO tbl_drug VALUES (201, 'Aspirin', 'Helix', 2.5), (202, 'Statinol', 'Norva', 14), (203, 'Dermex', 'Helix', 9), (204, 'Calmora', 'Pax', 21);
INSERT INTO tbl_prescription SELECT 5000 + i, 1001 + i * 7 % 90, 201 + floor(sqrt(i % 9)), 1 + i % 6, date '2024-06-01' + i * 8,
  date '2024-06-01' + i * 8 + 3 + i * 5 % 31 FROM generate_series(1, 40) i;
