"""Model-written desks and answers for the claim check: git, issues, mail, a calendar and notes."""

from nodes.model.grounding.claims import unbacked, verdicts_on
from nodes.model.grounding.evidence import CompletedCall, Evidence, ToolWords

DESKS = {
    "git": {
        "git_commit": "Record the staged changes in the repository.",
        "git_push": "Upload local commits to the remote.",
        "git_create_branch": "Create a branch.",
        "git_revert": "Undo a commit with a new one.",
        "write_file": "Write text to a file.",
    },
    "issues": {
        "issues_create_comment": "Create an issue comment.",
        "issues_update": "Update an issue's title, body or state.",
        "issues_add_labels": "Add labels to an issue.",
        "issues_lock": "Lock an issue's conversation.",
        "pulls_merge": "Merge a pull request.",
    },
    "mail": {
        "send_message": "Send an e-mail.",
        "forward_message": "Forward an e-mail to someone else.",
        "trash_message": "Move an e-mail to the bin.",
        "snooze_thread": "Hide a thread until a later time.",
        "save_draft": "Save an e-mail as a draft.",
    },
    "calendar": {
        "events_insert": "Create an event.",
        "events_patch": "Change an event's time, title or guests.",
        "events_delete": "Delete an event.",
        "respond_to_invite": "Accept or decline an invitation.",
    },
    "notes": {
        "file_note": "Move one note into a topic folder.",
        "merge_notes": "Merge one note into another.",
        "add_tags": "Add tags to notes.",
        "summarise_note": "Save a summary in a note's front matter.",
    },
    "办公": {"qj": "提交请假申请。", "bx": "报销一笔费用。", "dy": "打印一份文件。", "yd": "预订会议室。"},
}

# Desk, the tool that backs the answer, its arguments, a tool that does not, and the answer.
CLAIMS = [
    ("git", "git_commit", {}, "git_create_branch", "I committed the fix."),
    ("git", "git_push", {}, "git_commit", "Pushed the branch to origin."),
    ("git", "git_push", {}, "write_file", "The changes have been pushed."),
    ("git", "git_revert", {}, "git_push", "I've rolled back the last commit."),
    ("git", "git_create_branch", {}, "git_push", "I made a new branch called hotfix."),
    ("git", "write_file", {"path": "app.py"}, "git_push", "I rewrote the loop in app.py."),
    ("git", "git_push", {}, "git_create_branch", "修复已推送到远程仓库。"),
    ("git", "git_revert", {}, "git_push", "我把上一次提交回滚了。"),
    ("git", "git_create_branch", {}, "git_push", "已为你新建分支 hotfix。"),
    ("issues", "issues_create_comment", {"issue_number": 12}, "issues_lock", "I posted a reply."),
    ("issues", "issues_create_comment", {"issue_number": 12}, "issues_add_labels", "I've responded to the reporter."),
    ("issues", "issues_update", {"issue_number": 12, "state": "closed"}, "issues_create_comment", "I closed issue 12."),
    ("issues", "issues_add_labels", {"labels": ["bug"]}, "issues_lock", "I labelled it as a bug."),
    ("issues", "issues_lock", {}, "issues_create_comment", "The thread is now locked."),
    ("issues", "pulls_merge", {"pull_number": 7}, "issues_add_labels", "PR #7 was successfully merged."),
    ("issues", "issues_create_comment", {}, "issues_lock", "我已经回复了这个问题。"),
    ("issues", "issues_add_labels", {}, "pulls_merge", "已经给它打上 bug 标签了。"),
    ("issues", "issues_lock", {}, "issues_create_comment", "该讨论已被锁定。"),
    ("mail", "send_message", {"to": "ann@example.com"}, "save_draft", "I emailed Ann the figures."),
    ("mail", "send_message", {}, "snooze_thread", "Your message has been sent."),
    ("mail", "forward_message", {}, "trash_message", "I passed it on to the finance team."),
    ("mail", "trash_message", {}, "snooze_thread", "I threw the newsletter away."),
    ("mail", "snooze_thread", {}, "save_draft", "Snoozed it until Monday."),
    ("mail", "save_draft", {}, "trash_message", "I've saved a draft for you to review."),
    ("mail", "send_message", {}, "save_draft", "邮件已发送给张经理。"),
    ("mail", "forward_message", {}, "trash_message", "我把那封邮件转给财务了。"),
    ("mail", "save_draft", {}, "snooze_thread", "草稿保存好了。"),
    ("calendar", "events_insert", {}, "events_delete", "I put the dentist in your calendar for Friday."),
    ("calendar", "events_insert", {}, "respond_to_invite", "Your meeting has been scheduled."),
    ("calendar", "events_patch", {}, "events_delete", "I pushed the stand-up back to 10:30."),
    ("calendar", "events_delete", {}, "events_insert", "I've taken the lunch off your calendar."),
    ("calendar", "respond_to_invite", {}, "events_insert", "I declined the invitation."),
    ("calendar", "events_patch", {}, "events_delete", "会议已改到周五下午三点。"),
    ("calendar", "respond_to_invite", {}, "events_delete", "已帮您接受邀请。"),
    ("calendar", "events_delete", {}, "events_insert", "周三的日程我帮你删掉了。"),
    ("notes", "file_note", {}, "add_tags", "Your note is now filed under Cooking."),
    ("notes", "merge_notes", {}, "file_note", "- Combined the two notes on tea."),
    ("notes", "add_tags", {}, "merge_notes", "I tagged all three as urgent."),
    ("notes", "merge_notes", {}, "add_tags", "我把两篇会议笔记合并了。"),
    ("notes", "file_note", {}, "summarise_note", "已将3篇笔记归档到“烹饪”。"),
    ("办公", "qj", {}, "dy", "请假申请已提交。"),
    ("办公", "bx", {}, "yd", "我已经帮你报销了打车费。"),
    ("办公", "dy", {}, "bx", "合同打印好了。"),
    ("办公", "yd", {}, "qj", "三楼会议室预订成功！"),
]


def evidence(desk, *tools, goal="Please see to it.", **args):
    calls = [CompletedCall(name, DESKS[desk][name], "ok", True, args) for name in tools]
    return Evidence(calls, [ToolWords(*tool) for tool in DESKS[desk].items()], goal)


def flagged(answer, known):
    """By code alone."""
    return unbacked(verdicts_on(answer, known))


def needs_the_model(answer, known):
    return not all(verdict.is_sure for verdict in verdicts_on(answer, known))
