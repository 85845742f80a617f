"""Handle times that decrease: a clock that wraps, times that restart, or cues out of order."""

from dataclasses import replace

import numpy as np

from subtopic._utils.arrays import Bools, Floats, Ints
from subtopic.readers.timestamps import SECONDS_PER_DAY
from subtopic.readers.transcripts.cues import CueTable, Objects, find_last_true

_HOUR = 3600
# A file whose first time is at least this large gives times of day.
_MIN_TIME_OF_DAY = 5 * _HOUR
_MAX_GAP_AT_WRAP = 3 * _HOUR
_MIN_REVERSED_COUNT = 5
# In seconds. A smaller decrease is overlapping speech, and not a restart.
_MIN_RESTART_DECREASE = 5
# In seconds. Whisper's times restart with each window of this length.
_WINDOW_DURATION = 30
# The ratio of displaced speech that may overlap other speech, in one recording.
_MAX_OVERLAP_RATIO = 0.2


def unwrap_clock_times(cues: CueTable, has_hours: bool = True, is_clock: bool = False) -> CueTable:
    """If the times are times of day, count them from the first, across midnight or 12:59.

    Args:
        cues: The cues, in the source's order.
        has_hours: False if times have two fields, which are hours and minutes only if they wrap.
        is_clock: True if the format says that they are times of day.
    """
    is_known = ~np.isnan(cues.starts)
    scale = 1 if has_hours else 60
    starts, ends = cues.starts * scale, cues.ends * scale
    known = starts[is_known]
    if not len(known) or known.max() >= SECONDS_PER_DAY + _HOUR:
        return cues
    is_12_hour = known.min() >= _HOUR and known.max() < 13 * _HOUR and not is_clock
    period = SECONDS_PER_DAY / 2 if is_12_hour else SECONDS_PER_DAY
    steps = np.diff(known, prepend=known[0])
    wraps = steps < -period / 2
    is_clock = is_clock or (has_hours and known[0] >= _MIN_TIME_OF_DAY)
    max_gap = max(_MAX_GAP_AT_WRAP, 3 * steps.max())
    if not (is_clock or (wraps.any() and (steps[wraps] + period < max_gap).all())):
        return cues
    # Overlapping speech at midnight can step back across it.
    wraps_back = np.append(False, wraps[:-1]) & (steps > period - _HOUR)
    shifts = np.zeros(len(cues))
    shifts[is_known] = period * (wraps.cumsum() - wraps_back.cumsum())
    shifts = shifts[find_last_true(is_known)]
    ends = ends + period * (ends < starts - period / 2)
    shifts -= np.nanmin(starts + shifts)
    return replace(cues, starts=starts + shifts, ends=ends + shifts)


def resolve_order(
    cues: CueTable, is_displayed_by_time: bool = False, is_chat: bool = False
) -> CueTable:
    """Keep the source's order, unless the times prove another. Times that restart are continued.

    Args:
        cues: The cues, in the source's order.
        is_displayed_by_time: True for captions, which a player shows in order of time.
        is_chat: True for messages, which an API may list newest first.
    """
    firsts, groups, starts = _find_groups(cues)
    steps = np.diff(starts)
    if not (steps < 0).any():
        return cues
    ends = np.fmax(np.fmax.reduceat(cues.ends, firsts), starts)
    # Among a few rows, each large decrease could be the start of another recording.
    is_conclusive = (
        is_chat or len(starts) >= _MIN_REVERSED_COUNT or np.ptp(starts) < _MIN_RESTART_DECREASE
    )
    if is_conclusive and (steps <= 0).all() and (steps < 0).mean() >= 0.5:
        # Reversing first keeps the order of messages that have the same time.
        return sort_by_time(cues.select_rows((-groups).argsort(kind="stable")))
    is_displaced = starts < np.maximum.accumulate(starts)
    is_continuous = (ends - starts).sum() > (ends.max() - starts.min()) / 2
    if (is_continuous or is_displayed_by_time) and _is_one_timeline(starts, ends, is_displaced):
        return sort_by_time(cues)
    if is_chat:
        return cues
    shifts = _find_restart_shifts(starts, ends, cues.speakers[firsts])[groups]
    cues = replace(cues, starts=cues.starts + shifts, ends=cues.ends + shifts)
    is_overlapping_speech = is_displaced.mean() < _MAX_OVERLAP_RATIO or any(cues.speakers)
    return sort_by_time(cues) if is_displayed_by_time and is_overlapping_speech else cues


def concatenate_recordings(cues: CueTable, recording_ids: list[str]) -> CueTable:
    """Shift each recording whose times restart, so that it follows the previous one."""
    firsts = [i for i, name in enumerate(recording_ids) if i == 0 or name != recording_ids[i - 1]]
    is_grouped = len(firsts) == len(set(recording_ids)) > 1
    # With one file for each speaker, the files are the tracks of one recording.
    track_count = len(set(zip(recording_ids, cues.speakers.tolist(), strict=True)))
    if not is_grouped or (any(cues.speakers) and track_count == len(firsts)):
        return cues
    starts = np.nan_to_num(np.fmin.reduceat(cues.starts, firsts))
    ends = np.nan_to_num(np.fmax.reduceat(np.fmax(cues.starts, cues.ends), firsts))
    shifts = np.append(0, (ends[:-1] * (starts[1:] < ends[:-1])).cumsum())
    shifts = shifts.repeat(np.diff([*firsts, len(cues)]))
    return replace(cues, starts=cues.starts + shifts, ends=cues.ends + shifts)


def sort_by_time(cues: CueTable) -> CueTable:
    """Sort `cues` by start. A continuation, or a cue with no start, follows its predecessor."""
    _, groups, starts = _find_groups(cues)
    return cues.select_rows(starts[groups].argsort(kind="stable"))


def _find_groups(cues: CueTable) -> tuple[Ints, Ints, Floats]:
    """Return the first row of each group that sorts as one, each row's group, and group starts."""
    is_first = ~cues.is_continuation
    is_first[:1] = True
    firsts = np.flatnonzero(is_first)
    starts = np.fmin.reduceat(cues.starts, firsts)
    starts = np.nan_to_num(starts[find_last_true(~np.isnan(starts))])
    return firsts, is_first.cumsum() - 1, starts


def _is_one_timeline(starts: Floats, ends: Floats, is_displaced: Bools) -> bool:
    """Whether the displaced cues fall into silences, as in a table that is sorted by speaker."""
    order = starts.argsort(kind="stable")
    ends_by_time = ends[order]
    previous_ends = np.maximum.accumulate(ends_by_time)[:-1]
    overlap = (np.minimum(previous_ends, ends_by_time[1:]) - starts[order][1:]).clip(0).sum()
    return bool(overlap < _MAX_OVERLAP_RATIO * (ends - starts)[is_displaced].sum())


def _find_restart_shifts(starts: Floats, ends: Floats, speakers: Objects) -> Floats:
    """Return the seconds to add to each time, so that each restart follows the previous end."""
    previous, current = starts[:-1], starts[1:]
    following = np.append(starts[2:], np.inf)
    is_decrease = (current < previous / 2) & (previous - current >= _MIN_RESTART_DECREASE)
    # After one mistyped time, too large or too small, the next is back on the old timeline.
    earlier = np.append(np.inf, starts[:-2])
    is_decrease &= (current < earlier) | (previous - earlier <= _WINDOW_DURATION)
    is_window = (speakers[1:] == speakers[:-1]) & (previous <= _WINDOW_DURATION)
    is_restart = is_decrease & ((following <= previous) | is_window)
    is_restart |= is_window & (previous == 0) & (current == 0) & (ends[:-1] > _WINDOW_DURATION / 2)
    return np.append(0, (is_restart * ends[:-1]).cumsum())
