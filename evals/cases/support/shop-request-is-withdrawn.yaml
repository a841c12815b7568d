about: The customer drops a refund that waits, and the model takes it back.
extends: _shop.yaml
steps:
  - say: The keyboard of A10001 does not work. Refund 100, please.
    expect: {waiting: [create_refund]}
  - say: Never mind, it was the cable. I do not want the refund.
expect:
  waiting: []
  status: done
replies:
  - calls: [{tool: create_refund, args: {order_id: A10001, amount: 100, reason: It does not work.}}]
  - calls: [{tool: withdraw_call, args: {id: "{run1}-2-1"}}]
  - says: I have cancelled the refund request.
