SELECT p.label AS productLabel,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || o.vendor || '/Offer' || o.nr AS offer,
       o.price,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || v.nr || '/Vendor' || v.nr AS vendor,
       v.label AS vendorTitle,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromRatingSite' || r.publisher || '/Review' || r.nr AS review,
       r.title AS revTitle,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromRatingSite' || w.publisher || '/Reviewer' || w.nr AS reviewer,
       w.name AS revName, r.rating1, r.rating2
FROM product AS p
LEFT JOIN (offer AS o JOIN vendor AS v ON v.nr = o.vendor AND v.country = 'DE')
       ON o.product = p.nr AND o.validto > :currentDate
LEFT JOIN (review AS r JOIN person AS w ON w.nr = r.person) ON r.product = p.nr
WHERE p.nr = :ProductXYZ
