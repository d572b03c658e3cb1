-- A music school, with textbook names, numbers and years as text, and flags as letters.
CREATE SCHEMA conservatory; SET search_path = conservatory;
CREATE TABLE School (School_ID int PRIMARY KEY, School_Name text, Location text, Num_of_Staff text, Founded_Year text,
                     Is_Public text);
CREATE TABLE Teacher (Teacher_ID int PRIMARY KEY, Fname text, Lname text, Age text, Hometown text, Salary int,
                      Full_Time text, School_ID int REFERENCES School);
CREATE TABLE Pupil (Pupil_ID int PRIMARY KEY, Fname text, Lname text, Age int, Sex text, City_Code text,
                    Teacher_ID int REFERENCES Teacher);
CREATE TABLE Instrument (Inst_ID int PRIMARY KEY, Inst_Type text, Maker text, Weight numeric, Price int);
CREATE TABLE Has_Instrument (Pupil_ID int REFERENCES Pupil, Inst_ID int REFERENCES Instrument);
CREATE TABLE Recital (Recital_ID int PRIMARY KEY, Recital_Name text, Theme text, Year text, Attendance int,
                      School_ID int REFERENCES School);
INSERT INTO School VALUES (1, 'Alder', 'Leeds', '9', '1990', 'T'), (2, 'Birch', 'York', '120', '2005', 'F'),
  (3, 'Cedar', 'Leeds', '35', '2011', 'T'), (4, 'Damson', 'Bath', '48', '1975', 'F'), (5, 'Elm', 'Hull', '7', '2015', 'T');
INSERT INTO Teacher SELECT i, (ARRAY['Ann', 'Bob', 'Cat', 'Dan', 'Eve'])[1 + i % 5], 'Tutor' || chr(96 + i),
  (25 + i * 7 % 37)::text, (ARRAY['Bolton', 'Derby', 'Wigan', 'Ely'])[1 + i * i % 7 % 4], 2000 + i * 371 % 1900,
  (ARRAY['Yes', 'No', 'Yes'])[1 + i % 3], 1 + i * i % 11 % 4 FROM generate_series(1, 13) AS i;
INSERT INTO Pupil SELECT i, (ARRAY['Kim', 'Lee', 'Mae', 'Ned', 'Oli', 'Pam', 'Quin'])[1 + i % 7], 'Kid' || chr(97 + i % 26),
  8 + i * 5 % 13, (ARRAY['F', 'M', 'F'])[1 + i % 3], (ARRAY['BAL', 'HKG', 'PIT', 'NYC'])[1 + i * i % 13 % 4],
  nullif(i * i % 17 % 11, 0) FROM generate_series(1, 31) AS i;
INSERT INTO Instrument SELECT i, (ARRAY['violin', 'flute', 'cello'])[1 + i * i % 7 % 3],
  (ARRAY['Yamaha', 'Stentor', 'Pearl', 'Gewa'])[1 + i * 3 % 11 % 4], 1 + i * 7 % 19, 100 + i * 137 % 900
  FROM generate_series(1, 17) AS i;
INSERT INTO Has_Instrument SELECT DISTINCT 1 + i * i % 29, 1 + i * 5 % 14 FROM generate_series(1, 37) AS i;
INSERT INTO Recital SELECT i, 'Gala ' || chr(64 + i), (ARRAY['Baroque', 'Jazz', 'Folk'])[1 + i * i % 5 % 3],
  (2013 + i * 3 % 7 % 4)::text, 40 + i * 53 % 300, 1 + i * i % 13 % 4 FROM generate_series(1, 14) AS i;
