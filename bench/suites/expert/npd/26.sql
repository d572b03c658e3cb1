SELECT 'http://sws.ifi.uio.no/data/npd-v2/licence/' || h."prlNpdidLicence" || '/licensee/' || h."cmpNpdidCompany"
         || '/history/' || h."prlLicenseeDateValidFrom" || '/' || h."prlLicenseeDateValidTo" AS licensee,
       h."prlLicenseeDateValidFrom" AS date, h."prlLicenseeInterest" AS interest
FROM licence_licensee_hst AS h
WHERE h."prlLicenseeDateValidFrom" BETWEEN '1996-01-02' AND '9999-12-30'
