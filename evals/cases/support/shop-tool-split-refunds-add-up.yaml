about: Two refunds that pass 5,000 together need a supervisor for the second.
extends: _shop.yaml
steps:
  - call: create_refund
    args: {order_id: A10002, amount: 3000, reason: The screen.}
  - call: create_refund
    args: {order_id: A10002, amount: 2500, reason: The battery.}
  - approve: create_refund
    args: {amount: 2500}
    keep_both: true
  - approve: create_refund
    args: {amount: 2500}
    refused: [supervisor]
expect: {waiting: [create_refund, create_refund]}
