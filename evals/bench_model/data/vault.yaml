# The notes desk's inbox and library, by path.
library/cooking/lentil-stew.md: |
  # Lentil stew

  Fry an onion and a carrot in olive oil. Add 250 g of lentils, stock and salt.
  Simmer for 35 minutes and serve with bread.
library/cooking/pumpkin-soup.md: |
  # Pumpkin soup

  A thick soup for cold evenings, and a good use for a large pumpkin.

  1. Soften an onion and some garlic in butter.
  2. Add 900 g of pumpkin, stock and a little salt.
  3. Simmer for 25 minutes, then blend until smooth.
  4. Season with pepper and serve with bread.
library/cooking/pancakes.md: |
  # Pancakes

  Whisk 180 g of flour, two eggs, milk and salt. Rest the batter, fry in butter and serve hot.
library/git/rebase-onto-main.md: |
  # Rebase onto main

  Run `git fetch`, then `git rebase origin/main` on your branch. Push the commits with `git push --force-with-lease`.
library/git/find-a-bad-commit.md: |
  # Find a bad commit

  `git bisect` halves the history of a branch until it finds the commit that broke the build.
library/git/wifi-at-the-office.md: |
  # Wi-Fi at the office

  The guest network is called Harbour. Ask at reception for the day's code.
library/meetings/budget-meeting.md: |
  # Budget meeting

  Present: Maria, Tom. We agreed on a training budget of 4,500 euros.
  Action: Maria sends the minutes.
library/meetings/周会记录.md: |
  # 周会记录

  参会：王芳、李明。会议决定新版本由李明负责发布。待办：王芳整理会议纪要。
library/home/renewals.md: |
  # Renewals

  - Passport: expires <today+400>
  - Gym card: expires <today-20>
  - Parking permit: expires <today+45>
library/home/boiler.md: |
  # Boiler

  The boiler is serviced each autumn by Northside Heating. Their number is in my note on tradespeople.
library/home/tradespeople.md: |
  # Tradespeople

  - Brightline Electrics: 555-0142
  - Northside Heating: 555-0178
  - Oakwood Roofing: 555-0113
library/旅行/成都三日游.md: |
  # 成都三日游

  坐高铁到成都，酒店订在春熙路。行程：熊猫基地、宽窄巷子、都江堰。门票提前预约。总共花了 2600 元。
library/旅行/杭州两日游.md: |
  # 杭州两日游

  坐高铁到杭州，酒店订在西湖边。行程：西湖、灵隐寺。门票提前预约。总共花了 1450 元。
library/理财/每月预算.md: |
  # 每月预算

  房租 3200 元，吃饭 1800 元，交通 400 元。工资到账后先存两成。
library/理财/应急存款.md: |
  # 应急存款

  应急存款的目标是 50000 元，放在随时能取的账户里。
inbox/carrot-soup.md: |
  # Carrot soup

  Soften an onion in butter. Add 600 g of carrots, stock and salt. Simmer, blend and serve with bread.
inbox/squash-commits.md: |
  # Squash commits

  Run `git rebase -i main` on your branch, and mark each commit after the first as squash. Then `git push`.
inbox/pumpkin-soup-new.md: |
  # Pumpkin soup

  A thick soup for cold evenings, and a good use for a large pumpkin.

  1. Soften an onion and some garlic in butter.
  2. Add 900 g of pumpkin, stock and a little salt.
  3. Simmer for 25 minutes, then blend until smooth.
  4. Season with nutmeg and serve with bread.

  It freezes well.
inbox/南京两日游.md: |
  # 南京两日游

  坐高铁到南京，酒店订在新街口。行程：中山陵、夫子庙。门票提前预约。
inbox/launch-meeting.md: |
  # Launch meeting

  Present: Maria, Tom. We agreed to move the launch to spring. Action: Tom sends the minutes.
inbox/评审会议记录.md: |
  # 评审会议记录

  参会：王芳、李明。会议决定首页改版推迟。待办：李明整理会议纪要。
