SELECT 'http://sws.ifi.uio.no/data/npd-v2/licence/' || nr AS licenceURI, interest, date
FROM (SELECT DISTINCT "prlNpdidLicence" AS nr, "prlLicenseeInterest" AS interest, "prlLicenseeDateValidFrom" AS date
      FROM licence_licensee_hst
      WHERE "prlLicenseeDateValidFrom" BETWEEN '1980-01-01' AND '9999-12-30') AS l
