SELECT 'http://sws.ifi.uio.no/data/npd-v2/licence/' || h."prlNpdidLicence" || '/licensee/' || h."cmpNpdidCompany"
         || '/history/' || h."prlLicenseeDateValidFrom" || '/' || h."prlLicenseeDateValidTo" AS licensee,
       h."prlLicenseeDateValidFrom" AS date, h."prlLicenseeInterest" AS interest, c."cmpLongName" AS cName
FROM licence_licensee_hst AS h
JOIN company AS c USING ("cmpNpdidCompany")
WHERE h."prlLicenseeDateValidFrom" BETWEEN '2005-01-02' AND '9999-12-30'
