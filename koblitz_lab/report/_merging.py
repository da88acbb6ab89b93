"""How a run's items join those that a folder has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from koblitz_lab.report._sections import Chapter, Section

_EFFORTS = {"quick": 0, "default": 1, "full": 2, None: 1}


def merged(
    stored: Sequence[Chapter], fresh: Sequence[Chapter], folder: Path, effort: str, overwrite: bool
) -> tuple[list[Chapter], list[str]]:
    """The chapters, and notices on what the run did not simply add or replace.

    Fresh items replace stored ones, but never those of a greater effort, unless `overwrite`.
    """
    earlier, later = ({chapter.id: chapter for chapter in each} for each in (stored, fresh))
    chapters = []
    notices: list[str] = []
    for name in _in_order(earlier, later):
        old, new = earlier.get(name), later.get(name)
        if old and new and is_same_paper(old, new, folder, overwrite):
            new = replace(new, sections=_sections(old, new, effort, overwrite, notices))
        chapters.append(new or earlier[name])
    return chapters, notices


def is_same_paper(old: Chapter, new: Chapter, folder: Path, overwrite: bool) -> bool:
    """Of two chapters with one name. Another paper is an error, unless it may `overwrite`."""
    if not new.file or (
        old.file and (folder / old.file).resolve() == (folder / new.file).resolve()
    ):
        return True
    may_have_moved = not (old.file and (folder / old.file).exists())
    if may_have_moved and old.title in (new.title, old.id):
        return True
    if not overwrite:
        raise ValueError(
            f"the report in {folder} has another paper named {old.id}, {old.title!r}; rename this"
            " one's file, choose another folder, or replace that paper with --overwrite"
        )
    return False


def _sections(
    old: Chapter, new: Chapter, effort: str, overwrite: bool, notices: list[str]
) -> list[Section]:
    stored, fresh = ({section.id: section for section in each.sections} for each in (old, new))
    chosen = stored | fresh
    for id, section in stored.items():
        took = section.origin.effort if section.origin else None
        is_precious = not (section.left_out or overwrite) and _EFFORTS[took] > _EFFORTS[effort]
        if id in fresh and fresh[id].left_out and not section.left_out:
            chosen[id] = section
        elif id in fresh and is_precious:
            chosen[id] = section
            notices.append(
                f"{id}: kept the earlier result, of {took or 'default'} sample sizes;"
                " --overwrite replaces it"
            )
        elif new.file and new.is_withdrawn(id):
            fate = "kept apart, for its greater effort" if is_precious else "removed"
            notices.append(f"{id} is no longer in its paper, and was {fate}")
            if not is_precious:
                del chosen[id]
    order = dict.fromkeys([*(new.items or ()), *_in_order(stored, fresh)])
    return [chosen[id] for id in order if id in chosen]


def _in_order(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """The order of whichever has more, and then the rest."""
    return list(new | old if len(new) > len(old) else old | new)
