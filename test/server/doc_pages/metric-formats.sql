\ir ../metric_formats/shop.sql
