SELECT 'http://sws.ifi.uio.no/data/npd-v2/field/' || "fldNpdidField" || '/reserve' AS fr, "fldRemainingOE" AS oe,
       "fldRemainingOil" AS oil, "fldRemainingGas" AS gas, "fldRemainingNGL" AS ngl, "fldRemainingCondensate" AS con
FROM field_reserves
WHERE "fldRemainingGas" < 100
ORDER BY oe DESC
