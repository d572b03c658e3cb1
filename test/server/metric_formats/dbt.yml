version: 2
semantic_models:
  - name: orders
    model: ref('orders')
    defaults:
      agg_time_dimension: ordered_on
    entities:
      - {name: order, type: primary, expr: order_no}
      - {name: customer, type: foreign, expr: buyer}
    dimensions:
      - name: ordered_on
        type: time
        expr: placed_at
        type_params: {time_granularity: day}
      - {name: status, type: categorical}
      - {name: age_in_months, type: categorical, expr: "DATEDIFF(month, placed_at, '2024-03-01'::date)"}
    measures:
      - {name: gross, agg: sum, create_metric: true}
      - {name: orders, agg: sum, expr: 1}
      - name: last_days_gross
        agg: sum
        expr: gross
        create_metric: true
        non_additive_dimension: {name: ordered_on, window_choice: max}
  - name: customers
    model: ref('customers')
    entities:
      - {name: customer, type: primary, expr: customer_no}
    dimensions:
      - {name: country, type: categorical}

metrics:
  - name: order_count
    label: Orders
    type: simple
    type_params:
      measure: orders
  - name: german_share
    type: ratio
    type_params:
      numerator:
        name: gross
        filter: |
          {{ Dimension('customer__country') }} = 'DE'
      denominator: gross
  - name: gross_so_far
    type: cumulative
    type_params:
      measure: gross
      cumulative_type_params: {period_agg: last}
  - name: gross_at_first
    type: cumulative
    type_params: {measure: gross}
  - name: gross_growth
    type: derived
    type_params:
      expr: gross - before
      metrics:
        - name: gross
        - {name: gross, offset_window: 1 month, alias: before}
