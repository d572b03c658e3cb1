models:
  - name: orders
    semantic_model:
      enabled: true
    agg_time_dimension: placed_at
    columns:
      - name: order_no
        entity: {type: primary, name: order}
      - name: placed_at
        granularity: day
        dimension: {type: time}
      - name: status
        dimension: categorical
    metrics:
      - name: paid_tax
        type: simple
        agg: sum
        expr: tax
        filter: "{{ Dimension('order__status') }} = 'paid'"
      - {name: buyers, type: simple, agg: count_distinct, expr: buyer}
metrics:
  - {name: tax_per_buyer, type: ratio, numerator: paid_tax, denominator: buyers}
