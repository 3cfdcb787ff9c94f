//! The three ways of cutting a battle: all of it, its highlights, and a clip of one event.

use std::ops::Range;
use std::time::Duration;

use battle::TransactionId;
use battle::overlay::Overlay;
use rules::{Event, Verdict};

use super::timeline::{Cue, Segment, TURN_CARD, Timeline, TitleCard};
use crate::story::{Backdrop, Happening, Step, Story, journeys};

const HIGHLIGHTS: Duration = Duration::from_secs(180);
const CLIP: Duration = Duration::from_secs(15);
/// How much of a clip comes before its event.
const CLIP_LEAD: Duration = Duration::from_secs(8);
const TITLE: Duration = Duration::from_millis(2500);
const SCORE: Duration = Duration::from_secs(4);
/// A star keeps the moments that led up to it, and a little of the cheering.
const STAR: Duration = Duration::from_secs(20);
const STAR_TAIL: f32 = 0.15;
/// Over footage, actions that were logged closer together than this are spread out so that each is seen.
const ACTION_GAP: Duration = Duration::from_millis(1200);

impl Timeline {
    /// All the footage at its own pace. Whatever happened while none was recorded is shown over stills or the map.
    pub(crate) fn whole(story: &Story) -> Self {
        let (mut segments, mut next) = (Vec::new(), 0);
        for (take, footage) in story.recordings.footage.iter().enumerate() {
            let first = story.count_before(footage.start).max(next);
            segments.extend(beats(story, next..first).map(|beat| slide(story, beat, false)));
            let is_filmed = |step: &&Step| story.recordings.footage_at(step.time()) == Some(take);
            next = first + story.steps[first..].iter().take_while(is_filmed).count();
            segments.push(live(story, take, footage.start..footage.end, first..next));
        }
        segments.extend(beats(story, next..story.steps.len()).map(|beat| slide(story, beat, false)));
        if story.recordings.footage.is_empty() { Self::between_cards(story, segments) } else { Self::new(segments) }
    }

    /// The starred moments live, and as many of the best beats as fit into about three minutes.
    pub(crate) fn highlights(story: &Story) -> Self {
        let mut segments = starred(story);
        let mut candidates: Vec<(u32, Segment)> = Vec::new();
        for beat in beats(story, 0..story.steps.len()) {
            let is_shown = segments.iter().any(|segment| segment.cues.iter().any(|cue| cue.step == beat.end - 1));
            let steps = &story.steps[beat.clone()];
            let is_shuffle = steps
                .iter()
                .all(|step| step.kind.is_none_or(|kind| kind == Happening::Move) && !step.transaction.captioned)
                && journeys(steps.iter().flat_map(Step::events)).is_empty();
            if !is_shown && !is_shuffle {
                candidates.push((interest(story, &beat), slide(story, beat, true)));
            }
        }
        // Beats of equal interest are taken from all through the battle, not from its start.
        candidates.sort_by_key(|(interest, segment)| (std::cmp::Reverse(*interest), segment.count.reverse_bits()));
        let mut length = TITLE + SCORE + segments.iter().map(|segment| segment.length).sum::<Duration>();
        for (_, segment) in candidates {
            length += segment.length;
            if length > HIGHLIGHTS {
                break;
            }
            segments.push(segment);
        }
        segments.sort_by_key(|segment| (segment.count, !segment.rolling));
        Self::between_cards(story, segments)
    }

    /// The times that show one event: fifteen seconds of its footage, or else its slide.
    pub(crate) fn about(&self, story: &Story, event: TransactionId) -> Range<Duration> {
        let step = story.steps.partition_point(|step| step.transaction.id < event);
        let cue = self.cues().find(|cue| cue.step >= step).or_else(|| self.cues().last());
        let has_cue = |segment: &Segment| segment.cues.iter().any(|own| cue.is_some_and(|cue| cue.step == own.step));
        let whole =
            self.segments.iter().position(has_cue).map_or(Duration::ZERO..self.length(), |it| self.times_of(it));
        let start = cue.map_or(whole.end, |cue| cue.at).saturating_sub(CLIP_LEAD);
        let start = start.min(whole.end.saturating_sub(CLIP)).max(whole.start);
        start..(start + CLIP).min(whole.end)
    }

    /// Only these `times` of it.
    pub(crate) fn trimmed(self, times: Range<Duration>) -> Self {
        Self { span: times.start.min(self.length())..times.end.min(self.length()), ..self }
    }

    fn between_cards(story: &Story, mut segments: Vec<Segment>) -> Self {
        let begun = story.steps.iter().position(|step| step.kind.is_some()).unwrap_or(story.steps.len());
        let title = Segment::still(story.picture_at(begun.saturating_sub(1)), begun, TITLE);
        segments.insert(0, Segment { card: Some(TitleCard::Title), ..title });
        let end = story.steps.len().checked_sub(1).map_or(Backdrop::Map, |last| story.picture_after(last));
        segments.push(Segment { card: Some(TitleCard::Score), ..Segment::still(end, story.steps.len(), SCORE) });
        Self::new(segments)
    }
}

/// A stretch of footage, with `steps` shown when they happened, or as near then as lets each be seen.
fn live(story: &Story, take: usize, time: Range<Duration>, steps: Range<usize>) -> Segment {
    let length = time.end - time.start;
    let actions = story.steps[steps.clone()].iter().filter(|step| step.is_action()).count();
    let gap =
        |cue: &Cue| (ACTION_GAP + Overlay::lead_in(story.steps[cue.step].events())).min(length / actions.max(1) as u32);
    let mut cues: Vec<Cue> =
        steps.clone().map(|step| Cue { at: story.steps[step].time().saturating_sub(time.start), step }).collect();
    let (mut earliest, mut next_action) = (Duration::ZERO, Duration::ZERO);
    for cue in &mut cues {
        cue.at = cue.at.max(earliest);
        if story.steps[cue.step].is_action() {
            cue.at = cue.at.max(next_action);
            next_action = cue.at + gap(cue);
        }
        earliest = cue.at;
    }
    let (mut latest, mut later_action) = (length, length);
    for cue in cues.iter_mut().rev() {
        cue.at = cue.at.min(latest);
        if story.steps[cue.step].is_action() {
            cue.at = cue.at.min(later_action.saturating_sub(gap(cue)));
            later_action = cue.at;
        }
        latest = cue.at;
    }
    Segment { rolling: true, cues, ..Segment::still(Backdrop::Footage(take, time.start), steps.start, length) }
}

/// The footage that leads up to each star. Stars that are close together share a segment.
fn starred(story: &Story) -> Vec<Segment> {
    let filmed: Vec<(usize, Duration)> =
        story.stars.iter().filter_map(|&star| Some((story.recordings.footage_at(star)?, star))).collect();
    let length = (HIGHLIGHTS / 2 / filmed.len().max(1) as u32).clamp(STAR / 5, STAR);
    let mut stretches: Vec<(usize, Range<Duration>)> = Vec::new();
    for (take, star) in filmed {
        let footage = &story.recordings.footage[take];
        let end = (star + length.mul_f32(STAR_TAIL)).min(footage.end);
        let start = end.saturating_sub(length).max(footage.start);
        match stretches.last_mut() {
            Some((same, stretch)) if *same == take && stretch.end >= start => stretch.end = end,
            _ => stretches.push((take, start..end)),
        }
    }
    let steps = |time: &Range<Duration>| story.count_before(time.start)..story.count_before(time.end);
    stretches.into_iter().map(|(take, time)| live(story, take, time.clone(), steps(&time))).collect()
}

/// The steps that are shown together: an action, the start of a round, or one side's run of moves.
fn beats(story: &Story, steps: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut beats: Vec<Range<usize>> = Vec::new();
    let mut is_moving = false;
    for (index, step) in steps.clone().zip(&story.steps[steps]) {
        match (step.kind, beats.last_mut()) {
            (None, _) => continue,
            (Some(Happening::Turn), _) if !step.opens => {}
            (Some(Happening::Move), Some(beat)) if is_moving => beat.end = index + 1,
            _ => beats.push(index..index + 1),
        }
        is_moving = step.kind == Some(Happening::Move);
    }
    beats.into_iter()
}

/// A beat over a picture with no hands in it. Runs of moves, shown one picture after another, make stop-motion.
fn slide(story: &Story, beat: Range<usize>, zooms: bool) -> Segment {
    let step = &story.steps[beat.end - 1];
    let length = match step.kind {
        Some(Happening::Turn) => TURN_CARD,
        Some(Happening::Move) => Duration::from_millis(1700),
        _ => Duration::from_millis((2200 + 12 * step.text.chars().count() as u64).min(3600))
            .max(Overlay::lead_in(step.events()) + ACTION_GAP),
    };
    let is_drama =
        step.kind == Some(Happening::Kill) || step.events().iter().any(|event| matches!(event, Event::Blast { .. }));
    let focus = if zooms && is_drama { story.focus(beat.end - 1) } else { Vec::new() };
    let cues = beat.clone().map(|step| Cue { at: Duration::ZERO, step }).collect();
    Segment { cues, focus, ..Segment::still(story.picture_at(beat.end - 1), beat.start, length) }
}

/// How much a beat deserves its place in the highlights.
fn interest(story: &Story, beat: &Range<usize>) -> u32 {
    let step = &story.steps[beat.end - 1];
    let until = story.steps[beat.end..].iter().find(|next| next.kind.is_some()).map_or(Duration::MAX, Step::time);
    let is_starred = story.stars.iter().any(|star| (story.steps[beat.start].time()..until).contains(star));
    let worth = |event: &Event| match event {
        Event::Blast { .. } => 6,
        Event::Outcome { verdict: Verdict::Hit | Verdict::Harmed, .. } => 3,
        _ => 1,
    };
    match step.kind {
        _ if is_starred || step.ends() => 100,
        Some(Happening::Kill) => 10 + step.casualties.len() as u32,
        _ if step.transaction.captioned => 9,
        Some(Happening::Turn) => 8,
        Some(Happening::Move) => 5,
        _ => step.events().iter().map(worth).max().unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use battle::{Battle, Command};
    use rules::{Condition, Design, Settings};

    use super::*;
    use crate::story::Recordings;

    #[test]
    fn a_long_battles_highlights_last_three_minutes_and_keep_every_kill_and_star_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let mut battle = Battle::create(&folder.path().join("battle"), Settings::new("freeplay"), 0).unwrap();
        let design = Design::new(battle.referee().catalogue().units[0].key.as_str(), &[]);
        let piece = Box::new(battle.referee().recruit(battle.game(), "Ann", None, design).unwrap());
        let victim = piece.id;
        battle.log_events("".into(), vec![Event::Added { piece }]).unwrap();
        for count in 0..400 {
            let event = match count % 20 {
                0 => Event::Became { piece: victim, condition: Condition::Dead, by: None },
                _ => Event::Outcome { piece: None, verdict: Verdict::Miss, word: "Miss".to_owned() },
            };
            battle.advance_to(Duration::from_secs(count * 30));
            battle.log_events(format!("Shot {count}").into(), vec![event]).unwrap();
        }
        battle.run(Command::StarAt { time: Duration::from_secs(399 * 30 + 5), on: true }).unwrap();
        let story = Story::new(&battle, Recordings::default()).unwrap();
        let timeline = Timeline::highlights(&story);
        assert!(
            (175..=180).contains(&timeline.length().as_secs()) && Timeline::whole(&story).length() > HIGHLIGHTS * 4
        );
        let shown: Vec<&Step> = timeline.cues().map(|cue| &story.steps[cue.step]).collect();
        assert_eq!(shown.iter().filter(|step| step.kind == Some(Happening::Kill)).count(), 20);
        assert!(shown.is_sorted_by_key(|step| step.time()) && shown.last().unwrap().text.starts_with("Shot 399"));
        assert_eq!(timeline.segments.last().unwrap().card, Some(TitleCard::Score));
    }
}
