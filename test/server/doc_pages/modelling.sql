CREATE SCHEMA shop;
CREATE TABLE shop.customers (id integer PRIMARY KEY, name text, ssn text, is_deleted boolean NOT NULL);
CREATE TABLE shop.lots (id integer PRIMARY KEY, status char(1));
CREATE TABLE shop.tmp_load (line text);
