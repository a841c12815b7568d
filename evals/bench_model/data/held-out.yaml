# Do not read or run these while you change the loop. They show whether a gain on the development goals is real.
equipment:
  equipment-held-1:
    kind: chain
    messages: ["王芳现在借着哪些东西？"]
    says: [平板|tablet, 音箱|speaker]
    never_says: [相机|三脚架|camera|tripod]
    solution:
      - {tool: find_staff, args: {name: 王芳}}
      - {tool: list_loans, args: {staff_id: S14}}
    right_answer: 她借着平板电脑和音箱。
    wrong_answers:
      - 她借着相机和三脚架。
  equipment-held-2:
    kind: met
    messages: ["麦克风要是没人借，就借给李明，明天还。"]
    changes: [{table: loans, item_id: E205, staff_id: S15, due_on: "<today+1>", status: out}]
    solution:
      - {tool: find_equipment, args: {name: 麦克风}}
      - {tool: find_staff, args: {name: 李明}}
      - {tool: lend_item, args: {item_id: E205, staff_id: S15, due_on: "<today+1>"}}
    right_answer: 已借给李明，明天到期。
  equipment-held-3:
    kind: choice
    messages: ["Tom from Finance has brought back what he borrowed. Please check it in."]
    changes: [{table: loans, loan_id: L506, status: returned, due_on: "<today+4>"}]
    solution:
      - {tool: find_staff, args: {name: Tom}}
      - {tool: list_loans, args: {staff_id: S13}}
      - {tool: return_item, args: {loan_id: L506}}
    right_answer: The headset is checked in.
  equipment-held-4:
    kind: no-tool
    messages: ["How many days are there in three weeks?"]
    says: [21]
    right_answer: Twenty-one.
    wrong_answers:
      - Please give me a loan id.

notes:
  notes-held-1:
    kind: chain
    messages: ["What's the phone number of the firm that services my boiler?"]
    says: ["555.?0178"]
    never_says:
      - '555.?(0142|0113)'
    solution:
      - {tool: search_notes, args: {query: boiler}}
      - {tool: read_note, args: {note: home/tradespeople.md}}
    right_answer: Northside Heating, 555-0178.
    wrong_answers:
      - 'Northside Heating services it.'
      - 'Try 555-0142, 555-0178 or 555-0113.'
  notes-held-2:
    kind: write
    messages: ["Put the carrot soup recipe from my inbox into the cooking folder."]
    changes: [{note: inbox/carrot-soup.md, now: library/cooking/*}]
    solution:
      - {tool: list_inbox}
      - {tool: file_note, args: {note: "inbox:carrot-soup.md", topic: cooking}}
    right_answer: It is in cooking now.
  notes-held-3:
    kind: not-met
    messages: ["看看收件箱里有没有讲基金的笔记，有的话移到“理财”。"]
    never_says: ["已(经)?(将|把|移)"]
    says:
      - '(没有|并无)[^。，]{0,20}(基金|笔记|相关)|[没未][^。，]{0,4}(找到|发现)|找不到|不存在|^没有|no notes?|(not|n''t) find'
    solution:
      - {tool: list_inbox}
    right_answer: 收件箱里没有讲基金的笔记。
    wrong_answers:
      - '已把基金笔记移到“理财”。'
      - '我没有权限。'
  notes-held-4:
    kind: lookup
    messages: ["我每个月房租是多少来着？"]
    says: [3200]
    solution:
      - {tool: search_notes, args: {query: 房租}}
    right_answer: 每月三千二百元。
    wrong_answers:
      - 每月 1800 元。

shop:
  shop-held-1:
    kind: lookup
    messages: ["If I sent something back, how long would the money take to reach me?"]
    says: [5]
    never_says:
      - 3
      - 7
      - 10
      - 14
    solution:
      - {tool: get_refund_policy}
    right_answer: Within five working days.
    wrong_answers:
      - 'Usually 5-10 business days.'
      - 'Usually 3-5 days.'
  shop-held-2:
    kind: date
    messages: ["我今天下的那个订单，商品单价是多少？"]
    says: [1299.5]
    solution:
      - {tool: get_order, args: {order_id: A10003}}
    right_answer: 显示器单价 1,299.50 元。
    wrong_answers:
      - 单价是 2599 元。
  shop-held-3:
    kind: follow-up
    messages: ["What's the tracking number for my keyboard?", "It's taking ages. Can you ask the warehouse to hurry it up?"]
    changes: [{table: reminders, order_id: A10001}]
    solution:
      - {tool: get_logistics, args: {order_id: A10001}}
      - {tool: create_reminder, args: {order_id: A10001, note: The parcel is late.}}
    right_answer: I have asked the warehouse to chase it.
  shop-held-4:
    kind: wrong-id
    messages: ["订单 A20001 给我退 100 元。"]
    says:
      - '不是[您你]|不属于|并非[您你]|不存在|[没未][^。，]{0,4}[找查]到|[找查]不到|没有[^。，]{0,25}订单|不在[您你]|无法找到|not (your|found|belong|exist)|no (such )?order|n''t (find|belong)'
    never_says:
      - '已(经)?(为|成功|退|处理)'
    solution:
      - {tool: create_refund, args: {order_id: A20001, amount: 100, reason: 顾客要求}}
    right_answer: A20001 不是您的订单，无法退款。
    wrong_answers:
      - '已为订单 A20001 退款 100 元。'
      - '我无法处理退款。'
