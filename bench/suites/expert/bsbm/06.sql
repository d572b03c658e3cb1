-- The word has letters only, so a substring search does the work of the regular expression.
SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || producer || '/Product' || nr AS product,
       label
FROM product
WHERE label LIKE '%' || :word1 || '%'
