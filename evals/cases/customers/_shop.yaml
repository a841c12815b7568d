# The example shop itself, started afresh for each trial. Its database is shop.sqlite, with money in cents.
origin: model-written
config: ../../../deskhand/examples/shop/deskhand.yaml
desk: support
user: C1001
roles: {lin: [supervisor]}
staff: {lin: approve}
stand_ins:
  - http: python -m deskhand.examples.shop
    openapi: ../../../deskhand/examples/shop/openapi.yaml
    bearer: stand-in-token
    env: {SHOP_TOKEN: stand-in-token}
customer: {max_turns: 3}
