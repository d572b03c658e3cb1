SELECT 'http://sws.ifi.uio.no/data/npd-v2/licence/' || o."prlNpdidLicence" AS licenceURI,
       c."cmpLongName" AS company, o."prlOperDateValidFrom" AS date
FROM licence_oper_hst AS o
JOIN company AS c USING ("cmpNpdidCompany")
WHERE o."prlOperDateValidFrom" BETWEEN '1980-01-01' AND '9999-12-30'
ORDER BY 1
