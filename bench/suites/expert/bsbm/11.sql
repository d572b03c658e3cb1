-- No key refers to an offer, but the mapping makes IRIs of three columns of URLs, and any of them may name one.
SELECT t.property, t.hasValue, NULL AS isValueOf
FROM offer AS o,
     LATERAL (VALUES
       ('http://www.w3.org/1999/02/22-rdf-syntax-ns#type',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/Offer'),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/product',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || o.producer || '/Product' || o.product),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/vendor',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || o.vendor || '/Vendor' || o.vendor),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/price', o.price::text),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/validFrom', replace(o.validfrom::text, ' ', 'T')),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/validTo', replace(o.validto::text, ' ', 'T')),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/deliveryDays', o.deliverydays::text),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/offerWebpage', o.offerwebpage),
       ('http://purl.org/dc/elements/1.1/publisher',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || o.vendor || '/Vendor' || o.vendor),
       ('http://purl.org/dc/elements/1.1/date', o.publishdate::text)) AS t(property, hasValue)
WHERE o.nr = :OfferXYZ
UNION ALL
SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/offerWebpage', NULL,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || vendor || '/Offer' || nr
FROM offer WHERE offerwebpage = :offerIri
UNION ALL
SELECT 'http://xmlns.com/foaf/0.1/homepage', NULL,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || nr || '/Vendor' || nr
FROM vendor WHERE homepage = :offerIri
UNION ALL
SELECT 'http://xmlns.com/foaf/0.1/homepage', NULL,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || nr || '/Producer' || nr
FROM producer WHERE homepage = :offerIri
