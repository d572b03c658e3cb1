SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromRatingSite' || w.publisher || '/Reviewer' || w.nr AS subject,
       t.predicate, t.object
FROM person AS w,
     LATERAL (VALUES
       ('http://www.w3.org/1999/02/22-rdf-syntax-ns#type', 'http://xmlns.com/foaf/0.1/Person'),
       ('http://xmlns.com/foaf/0.1/name', w.name::text),
       ('http://xmlns.com/foaf/0.1/mbox_sha1sum', w.mbox_sha1sum),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/country',
        'http://downlode.org/rdf/iso-3166/countries#' || w.country),
       ('http://purl.org/dc/elements/1.1/publisher',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromRatingSite' || w.publisher || '/RatingSite'
          || w.publisher),
       ('http://purl.org/dc/elements/1.1/date', w.publishdate::text)) AS t(predicate, object)
WHERE w.nr = (SELECT person FROM review WHERE nr = :ReviewXYZ)
