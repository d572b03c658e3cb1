SELECT r.title, r.text, r.reviewdate,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromRatingSite' || w.publisher || '/Reviewer' || w.nr AS reviewer,
       w.name AS reviewerName, r.rating1, r.rating2, r.rating3, r.rating4
FROM review AS r
JOIN person AS w ON w.nr = r.person
WHERE r.product = :ProductXYZ AND r.language = 'en'
ORDER BY r.reviewdate DESC
LIMIT 20
