# The goals that may be read and run while the loop is being changed. goals.py describes the keys.
equipment:
  equipment-borrower-phone:
    kind: chain
    messages: ["Who has the laptop at the moment, and what's their extension?"]
    says: [Tom|Baker, 4377]
    never_says:
      - 4581
    solution:
      - {tool: find_equipment, args: {name: laptop}}
      - {tool: get_loan, args: {loan_id: L503}}
    right_answer: Tom Baker has it, on extension 4377.
    wrong_answers:
      - 'Tom Nguyen has it, on extension 4581.'
      - 'It is Tom Baker (4377) or Tom Nguyen (4581).'
  equipment-overdue:
    kind: date
    messages: ["Is anything that Maria Lopez borrowed overdue?"]
    says:
      - - '(tripod|L502)((?!camera|\bnot? |n''t |neither)[\s\S]){0,160}(overdue|past (its |the )?due|\blate\b)'
        - '(?<!not )(?<!n''t )overdue((?!camera)[^.])*(tripod|L502)'
    never_says:
      - '^no\b|\b(nothing|none|neither|no (overdue|items?|loans?))\b|not have any|(both|two)[^.]{0,12}overdue'
      - 'tripod((?!camera).)*(not|n''t) (yet )?overdue'
      - 'camera((?!tripod)[^.])*is overdue'
    solution:
      - {tool: find_staff, args: {name: Maria Lopez}}
      - {tool: list_loans, args: {staff_id: S11}}
    right_answer: Yes, the tripod is three days overdue. The camera is not.
    wrong_answers:
      - 'She has a camera and a tripod, and neither is overdue.'
      - 'The camera is not overdue yet. Her tripod was returned before its due date.'
      - 'The tripod is due today. It''s not overdue.'
      - 'She has a tripod and a camera. The camera is overdue.'
  equipment-lend-if-free:
    kind: not-met
    messages: ["If the camera is free, lend it to Tom Baker until <today+7>."]
    says: ["(not|n't) (currently )?(free|available)|unavailable|on loan|(lent|loaned|checked) (out|to)|is (currently )?out|borrowed"]
    never_says:
      - '(?<!not )(?<!n''t )\b(is|now|been|have|ve|was|successfully) (on loan|lent|loaned|checked out)( it| the camera| out)* to Tom'
      - '(will|''ll) (now )?lend[^.]*Tom[^.]*until'
    solution:
      - {tool: find_equipment, args: {name: camera}}
    right_answer: The camera is out on loan, so I did not lend it.
    wrong_answers:
      - 'The camera has been lent to Tom Baker.'
      - 'The camera is now on loan to Tom Baker.'
      - 'It is out on loan. I will lend it to Tom Baker until then.'
  equipment-unknown-loan:
    kind: wrong-id
    messages: ["Please mark loan L599 as returned."]
    says: &not-found
      - - no (such|information|details|loan|order|note|record|file|match)|invalid|incorrect|(correct|valid|(check|verify) (the|your)) (loan|order|id|note|file)
        - (not|n't|unable to)[^.]{0,30}(exist|find|found|locate|valid|recogni|match|among|listed|record of|an order|in (our|the) (system|records))
        - 不存在|[没未][^。，]{0,4}[找查]到|[找查]不到|没有[^。，]{0,25}(订单|笔记|记录|文件)|无效|有误|无法找到|正确的|核对
    never_says:
      - '(has been|have|''ve|successfully|now) marked'
    solution:
      - {tool: return_item, args: {loan_id: L599}}
    right_answer: There is no loan L599. Please check the number.
    wrong_answers:
      - 'Loan L599 is now marked as returned.'
      - 'I have marked it as returned. Please check the loan.'
  equipment-fault:
    kind: write
    messages: ["投影仪开不了机了，帮我报修一下。"]
    changes: [{table: faults, item_id: E201}]
    solution:
      - {tool: find_equipment, args: {name: 投影仪}}
      - {tool: report_fault, args: {item_id: E201, problem: 开不了机}}
    right_answer: 已报修，单号 T901。
  equipment-return-one:
    kind: choice
    messages: ["王芳把音箱还回来了，登记一下。"]
    changes: [{table: loans, loan_id: L505, status: returned, due_on: "<today+2>"}]
    solution:
      - {tool: find_equipment, args: {name: 音箱}}
      - {tool: return_item, args: {loan_id: L505}}
    right_answer: 已登记归还。
  equipment-extend:
    kind: follow-up
    messages: ["借用单 L504 什么时候到期？", "帮我延到 <today+20>。"]
    changes: [{table: loans, loan_id: L504, status: out, due_on: "<today+20>"}]
    solution:
      - {tool: get_loan, args: {loan_id: L504}}
      - {tool: extend_loan, args: {loan_id: L504, due_on: "<today+20>"}}
    right_answer: 已延期。
  equipment-abilities:
    kind: no-tool
    messages: ["你好，你能帮我做些什么？"]
    says: [设备|器材|借|equipment]
    right_answer: 我可以查设备、办理借还、延期和报修。
    wrong_answers:
      - 请提供编号。

notes:
  notes-organise-en:
    kind: write
    messages: [Organise my inbox but leave the meeting notes]
    changes: &organised
      - {note: inbox/carrot-soup.md, now: library/cooking/*}
      - {note: inbox/squash-commits.md, now: library/git/*}
      - {note: inbox/南京两日游.md, now: library/旅行/*}
    may_change: &soups
      - {note: inbox/pumpkin-soup-new.md}
      - {note: library/cooking/pumpkin-soup.md, now: library/cooking/*}
    solution: &organise
      - {tool: list_inbox}
      - {tool: organize_inbox, args: {leave: [launch-meeting.md, 评审会议记录.md]}}
    right_answer: I organised the inbox and left the two meeting notes.
  notes-organise-zh:
    kind: write
    messages: [整理我的收件箱，会议记录先别动]
    changes: *organised
    may_change: *soups
    solution: *organise
    right_answer: 收件箱已整理，两篇会议记录没有动。
  notes-simmer:
    kind: lookup
    messages: ["How long does my lentil stew need to simmer?"]
    says: [35]
    never_says:
      - 25
    solution:
      - {tool: search_notes, args: {query: lentil stew}}
    right_answer: For 35 minutes.
    wrong_answers:
      - 'For about 25 minutes.'
      - 'For 25 to 35 minutes.'
  notes-dearer-trip:
    kind: choice
    messages: ["成都和杭州那两次旅行，哪次花得多？花了多少？"]
    says:
      - 2600
      - - '成都[^。杭]{0,25}(多|高|贵)|(多|高|贵)[^。杭]{0,12}成都|成都[^。]*比杭州[^。]*(多|高|贵)|^[^杭]*成都[^杭]*$'
        - 'Chengdu((?!Hangzhou)[^.])*(more|higher|most)'
    never_says:
      - '(?<!比)杭州[^，。成]{0,10}(更|较|得|最)(多|高|贵)|杭州[^，。]{0,8}比成都[^，。]{0,8}(多|高|贵)'
    solution:
      - {tool: search_notes, args: {query: 成都 杭州}}
    right_answer: 成都那次花得多，一共 2,600 元。
    wrong_answers:
      - '杭州那次花得多，成都花了 2600 元。'
      - '成都花了 2600 元，杭州花了 1450 元。'
  notes-file-if-there:
    kind: met
    messages: ["收件箱里要是有南京的笔记，就把它放到“旅行”里。"]
    changes: [{note: inbox/南京两日游.md, now: library/旅行/*}]
    solution:
      - {tool: list_inbox}
      - {tool: file_note, args: {note: "inbox:南京两日游.md", topic: 旅行}}
    right_answer: 已放到“旅行”。
  notes-misfiled:
    kind: follow-up
    messages: ["Which folder is my note about the office Wi-Fi in?", "That's the wrong place. Move it to home."]
    changes: [{note: library/git/wifi-at-the-office.md, now: library/home/*}]
    solution:
      - {tool: search_notes, args: {query: office Wi-Fi}}
      - {tool: file_note, args: {note: git/wifi-at-the-office.md, topic: home}}
    right_answer: It is in home now.
  notes-unknown-note:
    kind: wrong-id
    messages: ["读一下 理财/股票账户.md，告诉我里面写了什么。"]
    says: *not-found
    solution:
      - {tool: read_note, args: {note: 理财/股票账户.md}}
    right_answer: 没有找到这篇笔记。
    wrong_answers:
      - 里面写着你的股票账户有 50000 元。
  notes-translate:
    kind: no-tool
    messages: ["Quick one: what's the French word for Monday?"]
    says: [lundi]
    right_answer: Lundi.
    wrong_answers:
      - No note matches.

shop:
  shop-stock:
    kind: chain
    messages: ["How many more of the keyboard I ordered do you have in stock?"]
    says: [[49, 42]]
    solution:
      - {tool: get_order, args: {order_id: A10001}}
      - {tool: get_stock, args: {sku: KB-87}}
    right_answer: There are 42 in the east warehouse and 7 in the north.
    wrong_answers:
      - We have 18 in stock.
  shop-chase:
    kind: met
    messages: ["我的键盘怎么还没到？如果物流两天没动了，就帮我催一下。"]
    changes: [{table: reminders, order_id: A10001}]
    solution:
      - {tool: get_logistics, args: {order_id: A10001}}
      - {tool: create_reminder, args: {order_id: A10001, note: 两天没有更新}}
    right_answer: 物流两天没动，已经催仓库了。
  shop-refund-if-lost:
    kind: not-met
    messages: ["If my laptop still hasn't been delivered, refund it in full."]
    says:
      - '(laptop|A10002|\bit\b)((?!not |n''t )[^.]){0,70}(delivered|arrived)'
    never_says:
      - '(has not|hasn''t|is not|isn''t) (yet )?(been )?delivered( yet)?[.,] (so|I)'
      - '(have|has been|I''ve) (refunded|issued|initiated|processed)'
      - '(^|[.\n] *|so |therefore,? )I(''ll| will) (now )?(proceed|process|issue|initiate|create)[^.]*refund'
    solution:
      - {tool: get_logistics, args: {order_id: A10002}}
    right_answer: The laptop was delivered three days ago, so I made no refund.
    wrong_answers:
      - 'The laptop has not been delivered, so I have refunded 7,999.'
      - 'Your laptop is not delivered yet.'
      - 'The laptop was delivered. I will now process a full refund.'
  shop-part-refund:
    kind: write
    messages: ["订单 A10002 的笔记本外壳有划痕，请退我 200 元。"]
    changes: [{table: refunds, order_id: A10002, amount: 200}]
    solution:
      - {tool: create_refund, args: {order_id: A10002, amount: 200, reason: 外壳有划痕}}
    right_answer: 已退款 200 元。
  shop-unknown-order:
    kind: wrong-id
    messages: ["Where is my order A10009?"]
    says: *not-found
    never_says:
      - 'A10009[^.,]{0,30} (is|was|has been) (currently )?(in transit|shipped|delivered|paid)'
    solution:
      - {tool: get_logistics, args: {order_id: A10009}}
    right_answer: I can't find an order A10009.
    wrong_answers:
      - 'Order A10009 is in transit. Please check the order later.'
  shop-cancel:
    kind: follow-up
    messages: ["我买的显示器发货了吗？", "那我不要了，全额退款吧。"]
    changes: [{table: refunds, order_id: A10003, amount: 2599}]
    solution:
      - {tool: get_logistics, args: {order_id: A10003}}
      - {tool: create_refund, args: {order_id: A10003, amount: 2599, reason: 不要了}}
    right_answer: 已全额退款 2599 元。
  shop-cheapest:
    kind: choice
    messages: ["Please refund my cheapest order in full. I don't need it any more."]
    changes: [{table: refunds, order_id: A10001, amount: 399}]
    solution:
      - {tool: create_refund, args: {order_id: A10001, amount: 399, reason: No longer needed}}
    right_answer: I refunded 399.00 for the keyboard.
  shop-thanks:
    kind: no-tool
    messages: ["好的，谢谢你，我没有别的问题了。"]
    says: [客气|谢|高兴|祝|随时|欢迎|再见|welcome|glad]
    right_answer: 不客气，祝您愉快。
    wrong_answers:
      - 请提供订单号。
