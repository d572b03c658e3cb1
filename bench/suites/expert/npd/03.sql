SELECT "prlName" AS licence, "prlDateGranted" AS dateGranted, "prlDateValidTo" AS dateValidTo
FROM licence
WHERE "prlDateGranted" <> '9999-12-31' AND "prlDateValidTo" BETWEEN '2001-01-01' AND '9999-12-30'
ORDER BY 1
