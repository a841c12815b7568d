roles: [owner]
tools:
  tidy_library: {level: L1}
  merge_group: {level: L3}
  move_notes: {level: L3}
  join_topics: {level: L3}
  rename_tag: {level: L3}
  add_tags: {level: L3}
  add_summaries: {level: L3}
  fetch_links: {level: L3}
  write_index: {level: L3}
  link_notes: {level: L2}
