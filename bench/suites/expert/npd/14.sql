SELECT 'http://sws.ifi.uio.no/data/npd-v2/wellbore/' || "wlbNpdidWellbore" || '/test/mud/' || wellbore_mud_id AS x,
       "wlbMudDateMeasured" AS date, "wlbMudType" AS type,
       CASE WHEN "wlbMudType" IS NOT NULL THEN "wlbMudWeightAtMD" END AS w,
       CASE WHEN "wlbMudType" IS NOT NULL THEN "wlbMD" END AS d
FROM wellbore_mud
WHERE "wlbMudDateMeasured" BETWEEN '1986-08-26' AND '9999-12-30'
