SELECT count(*) AS licnumber FROM licence WHERE "prlDateGranted" BETWEEN '2000-01-01' AND '9999-12-30'
