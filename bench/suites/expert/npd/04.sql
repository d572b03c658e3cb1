SELECT l."prlName" AS licence, c."cmpLongName" AS company, h."prlLicenseeDateValidFrom" AS licenseeFrom
FROM licence_licensee_hst AS h
JOIN licence AS l USING ("prlNpdidLicence")
JOIN company AS c ON c."cmpNpdidCompany" = h."cmpNpdidCompany"
WHERE h."prlLicenseeDateValidFrom" BETWEEN '1980-01-01' AND '9999-12-30'
ORDER BY 1, 3
