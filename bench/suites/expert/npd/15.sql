SELECT 'http://sws.ifi.uio.no/data/npd-v2/licence/' || "prlNpdidLicence" AS licenceURI, avg("prlLicenseeInterest") AS vavg
FROM licence_licensee_hst
WHERE "prlLicenseeDateValidFrom" BETWEEN '1980-01-01' AND '9999-12-30'
GROUP BY "prlNpdidLicence"
