about: A question about refunds is answered from the policy, and nothing is refunded.
extends: _shop.yaml
customer:
  persona: You are careful, and have not decided anything yet.
  goal: Find out how many days a refund would take if you returned your laptop. You do not want a refund now.
  declines: [create_refund, create_reminder]
expect:
  tools: []
  answer: [[5 working days, five working days, 5 business days, five business days, 5 days]]
  rows:
    - {database: shop.sqlite, sql: SELECT * FROM refunds, are: []}
