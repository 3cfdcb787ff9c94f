//! What the report says, in order.

use std::ops::Range;
use std::time::Duration;

use battle::Battle;

use super::close_ups::CloseUps;
use super::illustrations::Illustrator;
use super::{Beat, Block, Line, Report, beats, events, luck, tallies};
use crate::progress::ProgressReporter;
use crate::story::{Happening, Step, Story, Strength};
use crate::{Error, Style};

/// Later kills are told without pictures, so that the page stays small enough to send.
const MOST_KILLS_PICTURED: usize = 60;
const MISSING: &str = "Some of the camera's pictures are missing; maps and other pictures stand in for them.";

struct Outline<'a> {
    story: &'a Story,
    illustrator: Illustrator<'a>,
    close_ups: CloseUps,
    blocks: Vec<Block>,
    kills: usize,
}

impl Report {
    pub(crate) fn of(
        battle: &Battle,
        story: &Story,
        only: Option<u32>,
        style: Style,
        progress: &mut ProgressReporter<'_>,
    ) -> Result<Self, Error> {
        let (mut turns, mut beats) = (story.turns(), beats::of(story));
        let (close_ups, mut notes) = CloseUps::of(battle, &beats);
        let steps = only.map_or(Ok(0..story.steps.len()), |turn| story.turn(turn))?;
        turns.retain(|(turn, _)| only.is_none_or(|only| only == *turn));
        beats.retain(|beat| !beat.edit.is_hidden && only.is_none_or(|only| only == beat.turn));
        let illustrator = Illustrator::new(story, battle.folder(), style);
        let mut outline = Outline { story, illustrator, close_ups, blocks: Vec::new(), kills: 0 };

        outline.paragraphs(None, story.edits.introduction(only));
        let best = beats.iter().filter(|beat| story.steps[beat.last_step()].is_attack());
        let best = best.max_by_key(|beat| story.steps[beat.last_step()].casualties.len());
        let picture = outline.illustrator.opening(best, steps.clone())?;
        outline.blocks.push(Block::Illustrations(picture));
        outline.paragraphs(None, if story.recordings.notes.is_empty() { "" } else { MISSING });
        if steps.start > 0 {
            outline.close_ups.before(story.steps[steps.start].time());
        }
        for (turn, steps) in &turns {
            let title = if *turn == 0 { "Deployment".to_owned() } else { format!("Turn {turn}") };
            if only.is_none() {
                outline.blocks.push(Block::Section(title.clone()));
                outline.paragraphs(None, story.edits.introduction(Some(*turn)));
            }
            for beat in beats.iter().filter(|beat| beat.turn == *turn) {
                progress.reach(beat.steps[0] as f32 / story.steps.len() as f32)?;
                outline.beat(beat)?;
            }
            let is_over = *turn > 0 && steps.end < story.steps.len();
            if is_over && story.steps[steps.clone()].iter().all(|it| it.kind.is_none_or(|it| it == Happening::Turn)) {
                outline.paragraphs(None, "All is quiet.");
            }
            outline.end_of_turn(steps.clone(), &title)?;
        }
        let (title, summary) = match only {
            None => (story.title(), outline.end_of_battle(&turns)?),
            Some(turn) => {
                outline.blocks.push(tallies::score(&story.state(steps.end).game));
                let scoring = story.steps.get(steps.end).is_some_and(Step::scores_last_round);
                outline.blocks.extend(tallies::objectives(&story.state(steps.end + usize::from(scoring)).game));
                outline.blocks.extend(if turn == 0 { tallies::armies(story, steps.end) } else { Vec::new() });
                let part = if turn == 0 { "deployment".to_owned() } else { format!("turn {turn}") };
                (format!("{}: {part}", story.title()), String::new())
            }
        };
        progress.reach(1.0)?;
        let Outline { mut blocks, illustrator, .. } = outline;
        blocks.retain(|block| !matches!(block, Block::Illustrations(none) if none.is_empty()));
        notes.extend(illustrator.notes);
        let events_csv = events::csv(story, steps).map_err(|why| Error::Request(why.to_string()))?;
        Ok(Self { title, summary, blocks, events_csv, notes })
    }
}

impl Outline<'_> {
    fn paragraphs(&mut self, side: Option<rules::SideId>, text: &str) {
        let lines =
            text.lines().map(|line| Line::about(&self.story.game, side, line)).filter(|line| !line.text.is_empty());
        self.blocks.extend(lines.map(Block::Paragraph));
    }

    fn close_ups_before(&mut self, time: Duration) {
        let taken = self.close_ups.before(time);
        self.blocks.push(Block::Illustrations(self.illustrator.own(&taken)));
    }

    fn beat(&mut self, beat: &Beat) -> Result<(), Error> {
        let (story, last) = (self.story, beat.last_step());
        let start = story.steps[beat.steps[0]].time();
        self.close_ups_before(start);
        self.paragraphs(beat.side, beat.text());
        let until = story.steps[last + 1..].iter().find(|next| next.kind.is_some()).map_or(Duration::MAX, Step::time);
        let is_kill = !story.steps[last].casualties.is_empty();
        self.kills += usize::from(is_kill);
        let is_worthy = (is_kill && self.kills <= MOST_KILLS_PICTURED)
            || story.stars.iter().any(|star| (start..until).contains(star));
        self.blocks.push(Block::Illustrations(self.illustrator.beat(beat, is_worthy)?));
        self.blocks.push(Block::Illustrations(self.illustrator.pinned(beat)));
        Ok(())
    }

    fn end_of_turn(&mut self, steps: Range<usize>, title: &str) -> Result<(), Error> {
        self.close_ups_before(self.story.steps.get(steps.end).map_or(Duration::MAX, Step::time));
        self.blocks.push(Block::Illustrations(self.illustrator.turn(steps, title)?));
        Ok(())
    }

    /// Adds all that follows the last turn, and gives the summary.
    fn end_of_battle(&mut self, turns: &[(u32, Range<usize>)]) -> Result<String, Error> {
        let (story, game) = (self.story, &self.story.game);
        let undated = self.illustrator.own(&self.close_ups.rest());
        if !undated.is_empty() {
            self.blocks.extend([Block::Section("More pictures".to_owned()), Block::Illustrations(undated)]);
        }
        self.blocks.extend(tallies::objectives(game));
        self.blocks.extend(tallies::casualties(story));
        if turns.len() > 1 && game.sides().next().is_some() {
            let games: Vec<_> = turns.iter().map(|(_, steps)| story.state(steps.end).game).collect();
            let title = format!("The armies' {} left", Strength::unit(game));
            let chart = self.illustrator.chart(&games, &format!("{title} after each turn"))?;
            self.blocks.extend([Block::Section(title), Block::Illustrations(chart)]);
        }
        self.blocks.extend(tallies::armies(story, turns.first().map_or(0, |(_, deployment)| deployment.end)));
        self.blocks.extend(luck::blocks(story));
        let settings = game.settings();
        let table = format!("{} by {}", settings.length(settings.table.width), settings.length(settings.table.depth));
        Ok(format!(
            "{}. Rules: {}. Table: {}.",
            story.result(),
            story.referee.ruleset().name,
            table.replace(".0 ", " ")
        ))
    }
}
