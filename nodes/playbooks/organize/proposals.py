"""The calls that the organise playbook proposes for the notes of a survey."""

from collections import defaultdict

from librarian.documents import is_document
from librarian.note import INBOX
from librarian.survey.finding import Finding
from librarian.text.tags import tag_for
from librarian.wording import comma_list
from nodes.playbooks.organize.imports import opening_call
from nodes.playbooks.organize.worklist import Task, Worklist
from state.actions import Arguments, Call
from state.i18n import join, msg
from tools.builtin.ask_user import AskUser
from tools.gate import Proposal
from tools.notes.changes.filing import FileNote
from tools.notes.changes.merges import MergeNotes
from tools.notes.changes.setting_aside import SetAside
from tools.notes.survey import SERIES, OrganizeInbox

CONFIRM = msg("This library has not been organised before. Go ahead with this plan? It can be undone.")


def confirmation(work: Worklist) -> Proposal:
    question = {"question": CONFIRM, "details": _describe(work.unplanned()), "yes_or_no": True}
    return Proposal([Call(tool=AskUser.name, args=question)])


def survey(args: Arguments) -> Proposal:
    return Proposal([Call(tool=OrganizeInbox.name, args=args)])


def next_batch(work: Worklist) -> list[Proposal]:
    """The next batch of moves, or another look at notes that need one. Empty when every note has had its turn."""
    if outdated := work.outdated():
        return [survey({"only": outdated})]
    tasks = work.unplanned()
    # Sure notes go first, so that what refers to one can use its new name.
    if tasks := [task for task in tasks if task.finding.kind == "new" and _is_certain(task)] or tasks:
        return [proposal_for(task, work) for task in tasks]
    if unseen := work.overtaken() + work.arrived():
        leave = work.to_leave(unseen)
        return [survey({"only": unseen} | ({"leave": leave} if leave else {}))]
    return []


def proposal_for(task: Task, work: Worklist) -> Proposal:
    finding = task.finding
    review = None if _is_certain(task) else msg("You took back its last move.") if task.taken_back else finding.reason
    if task.was_rejected:
        review = join(" ", [msg("You rejected an earlier proposal for it."), finding.reason])
    filings = [_filing(finding, topic) for topic in finding.choices]
    if review and (sorting := finding.sorting_to_ask):
        review = join(" ", [review, sorting.reason])
        bare = _filing(finding.model_copy(update={"sorting_under": {}}), finding.choices[0])
        filings.insert(1, bare.model_copy(update={"label": msg("File it there, and add no value or index line")}))
    if opening := opening_call(finding):
        return Proposal([opening, *(filings[:1] if finding.kind == "links" else [])], review, SERIES)
    if finding.kind in ("new", "subfolder"):
        return Proposal(filings if review else filings[:1], review, SERIES, likely=finding.likely)
    other = work.current_name(str(finding.other))
    aside = Call(tool=SetAside.name, args={"note": finding.note, "copy_of": other})
    if finding.kind == "copy":
        return Proposal([aside], review, SERIES)
    both = filings[0].model_copy(update={"label": msg("Keep both")})
    if is_document(other):  # It is no note yet, so nothing can be merged into it.
        return Proposal([both, aside], review, SERIES)
    merge = Call(tool=MergeNotes.name, args={"note": finding.note, "into": other})
    if finding.keep_both:
        return Proposal([both, aside, merge], review, SERIES)
    if task.draft:
        drafted = Call(tool=MergeNotes.name, args=merge.args | task.draft)
        return Proposal([drafted, both, aside, merge], review, SERIES)
    first, last = (aside, merge) if finding.boilerplate_only else (merge, aside)
    return Proposal([first, both, last], review, SERIES)


def _is_certain(task: Task) -> bool:
    finding = task.finding
    is_clear = finding.kind in ("copy", "export") or (
        finding.kind == "new" and finding.sure and not finding.sorting_to_ask
    )
    return is_clear and not (task.taken_back or task.was_rejected)


def _filing(finding: Finding, topic: str) -> Call:
    others = filter(None, (tag_for(other) for other in finding.spans if other != topic))
    tags = list({tag.lower(): tag for tag in (*others, *finding.tags_under.get(topic, ()))}.values())
    labels = {name: value for name, value in (("summary", finding.summary), ("tags", tags)) if value}
    if finding.kind == "new" and finding.files:
        labels["along"] = finding.files[1:]
    if sorting := finding.sorting_under.get(topic):
        labels |= sorting.model_dump(exclude={"sure"}, exclude_defaults=True)
    return Call(tool=FileNote.name, args={"note": finding.note, "topic": topic, **labels})


def _describe(tasks: list[Task]) -> str:
    groups = defaultdict(list)
    for task in tasks:
        if not _is_certain(task):
            heading = msg("Leave in the inbox and ask you about")
        elif task.finding.kind == "export":
            heading = msg("Unpack, and organise the notes of")
        elif task.finding.kind == "copy":
            heading = msg("Set aside as copies")
        else:
            heading = msg("File under {topic}", topic=task.finding.choices[0])
        groups[heading].append(task.finding.note.removeprefix(INBOX))
    lines = (
        msg("{heading} ({count}): {notes}", heading=heading, count=len(notes), notes=comma_list(notes))
        for heading, notes in sorted(groups.items())
    )
    return join("\n", lines)
