"""Reranks memories by what surrounds them: the turns nearby, who spoke, and when.

An answer seldom repeats its question's words. They are in the turn before, and the answer only says "last May".
The weights are in the units of `Evidence`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from memory.ranking.cues import Cue, cues_wanted_by
from memory.ranking.date_ranges import date_ranges
from memory.search.bm25 import SATURATION, Floats, Match, rarity
from memory.search.index import Evidence, Index
from state.text.chinese import CJK
from state.text.tokenizer import terms

DAY = 86_400
OWN_WORDS, NEARBY_WORDS, SESSION_WORDS, MEANING = 0.25, 0.75, 0.35, 0.6
# How much of a turn's words count for the turn so many later.
WORDS_CARRY = {1: 0.85, 2: 0.75, 3: 0.35, 4: 0.35, -1: 0.75, -2: 0.65, -3: 0.35, -4: 0.35}
ANSWERS_A_MATCH, SAME_SPEAKERS_NEXT = 0.3, 0.1
NAMED_SPEAKER, NAMED_PERIOD, HAS_EVERY_WORD = 2.0, 2.0, 2.0
HAS_WHAT_IS_ASKED = {Cue.NAMES_A_TIME: 1.5, Cue.HAS_A_NAME: 1.0, Cue.HAS_A_NUMBER: 1.2}
LENGTH, OPENS_SESSION, TELLS_OF_SELF, NAMES_A_TIME = 0.2, 0.6, 0.3, 0.4
DAYS_BEFORE, DAYS_AFTER = 2, 7  # People tell of a thing soon after it happened.


class ConversationReranker:
    """Ranks memories with the help of the conversations that they are part of."""

    def __init__(self, outline: Sequence[Mapping[Any, Any]], index: Index) -> None:
        self._index = index
        sessions = [row["session"] for row in outline]
        self._is_turn = np.array([session is not None for session in sessions], bool)
        opens = np.array([at == 0 or sessions[at - 1] != session for at, session in enumerate(sessions)], bool)
        self._starts = np.flatnonzero(opens | ~self._is_turn)
        self._session = np.cumsum(opens | ~self._is_turn) - 1
        self._follows = {gap: self._session[gap:] == self._session[:-gap] for gap in (1, 2)}
        self._names = {name: at for at, name in enumerate(dict.fromkeys(row["speaker"] for row in outline))}
        self._speaker = np.array([self._names[row["speaker"]] for row in outline], np.int64)
        self._days = np.array([row["at"] for row in outline], np.float64) / DAY
        years = np.unique(self._days.astype(int).astype("datetime64[D]").astype("datetime64[Y]"))
        self._years = [first_day.year for first_day in years.tolist()]
        self._cues = cues = np.array([row["cues"] for row in outline], np.int64)
        self._asks = (cues & Cue.ASKS) > 0
        prior = LENGTH * np.log1p(index.words.lengths) + OPENS_SESSION * opens
        prior += TELLS_OF_SELF * ((cues & Cue.TELLS_OF_SELF) > 0) + NAMES_A_TIME * ((cues & Cue.NAMES_A_TIME) > 0)
        usual = prior[self._is_turn].mean() if self._is_turn.any() else 0
        self._prior = np.where(self._is_turn, prior - usual, 0).astype(np.float32)

    def rank(self, query: str) -> tuple[Floats, np.ndarray, Evidence]:
        """Each memory's score, whether anything ties it to the query, and the evidence before reranking."""
        words, named = self._without_speakers(query)
        evidence = self._index.evidence(query, words)
        plain = np.maximum(evidence.words + evidence.meaning, 0)
        nearby, held = np.zeros_like(plain), np.zeros(len(plain), np.int16)
        in_session = np.zeros(len(self._starts), np.float32)
        for match in evidence.matches:
            held[match.holders] += 1
            nearby += self._carried(match) * (match.weight * evidence.scale)
            uses = np.bincount(self._session[match.holders], match.strength, len(self._starts))
            weight = rarity(int(np.count_nonzero(uses)), len(uses)) * evidence.scale
            in_session += weight * uses * (SATURATION + 1) / (uses + SATURATION)
        scores = OWN_WORDS * evidence.words + NEARBY_WORDS * nearby + MEANING * evidence.meaning + self._prior
        scores += SESSION_WORDS * in_session[self._session]
        scores[1:] += ANSWERS_A_MATCH * plain[:-1] * (self._asks[:-1] & self._follows[1])
        scores[2:] += SAME_SPEAKERS_NEXT * plain[:-2] * self._follows[2]
        scores[:-2] += SAME_SPEAKERS_NEXT * plain[2:] * self._follows[2]
        scores[(held == max(1, len(evidence.matches))) & (named | ~named.any())] += HAS_EVERY_WORD
        scores[named] += NAMED_SPEAKER
        for cue in cues_wanted_by(query):
            scores[(self._cues & cue) > 0] += HAS_WHAT_IS_ASKED[cue]
        found = evidence.found | (nearby > 0) | named
        for start, end in date_ranges(query, self._years):
            away = np.maximum((start / DAY - self._days) / DAYS_BEFORE, (self._days - end / DAY) / DAYS_AFTER)
            scores += NAMED_PERIOD * np.exp(-away.clip(0, 30))
            found |= away <= 0
        return scores, found, evidence

    def _carried(self, match: Match) -> Floats:
        """How strongly each turn has a word, itself or through a turn nearby."""
        carried = np.zeros(len(self._session), np.float32)
        carried[match.holders] = match.strength
        for gap, share in WORDS_CARRY.items():
            others = (match.holders + gap).clip(0, len(carried) - 1)
            near = self._session[others] == self._session[match.holders]
            carried[others[near]] = np.maximum(carried[others[near]], match.strength[near] * share)
        return carried

    def _without_speakers(self, query: str) -> tuple[str, np.ndarray]:
        """A speaker's name tells whose turn is wanted. As a word it would find those who greet them."""
        named = np.zeros(len(self._speaker), bool)
        lowered, letter = query.lower(), rf"[^\W{CJK}]"
        for name, number in self._names.items():
            if name and name.lower() in lowered and terms(name):
                query, count = re.subn(rf"(?i)(?<!{letter}){re.escape(name)}(?!{letter})", " ", query)
                if count:
                    named |= self._speaker == number
                    for match in self._index.words.matches(name):
                        named[match.holders[self._speaker[match.holders] == self._names.get(None)]] = True
        return query, named
