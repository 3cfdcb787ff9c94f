//! A scene as an overlay and a caption, for the video and the window alike.

use std::collections::BTreeSet;
use std::time::Duration;

use battle::overlay::Overlay;
use rules::{Event, Game, Kind, PieceId};
use tabletop::Point;

use super::timeline::Scene;
use crate::story::{Story, one_line};

/// With no more living pieces than this, all are named; otherwise only those in the action.
const FEW_PIECES: usize = 12;
const MOST_MOVERS_NAMED: usize = 3;

/// Builds scenes, keeping the table at rest from one to the next.
#[derive(Default)]
pub(crate) struct SceneBuilder {
    /// How many steps have happened, and whether there is a picture.
    set_for: Option<(usize, bool)>,
    pub(crate) game: Game,
    rest: Overlay,
}

impl SceneBuilder {
    pub(crate) fn overlay(&mut self, story: &Story, scene: &Scene, pictured: bool) -> Overlay {
        if self.set_for.replace((scene.count, pictured)) != Some((scene.count, pictured)) {
            self.game = story.state(scene.count).game;
            self.rest = story.table_overlay(&self.game, pictured);
        }
        let mut overlay = self.rest.clone();
        for together in scene.moments.chunk_by(|a, b| a.1 == b.1) {
            let events: Vec<Event> =
                together.iter().flat_map(|&(step, _)| story.steps[step].events()).cloned().collect();
            overlay.moment(&self.game, &events, together[0].1);
        }
        let cast: BTreeSet<PieceId> = scene.moments.iter().flat_map(|&(step, _)| story.steps[step].cast()).collect();
        let standing = || self.game.pieces().filter(|piece| piece.aboard.is_none() && piece.kind != Kind::Object);
        let are_few = standing().filter(|piece| piece.placement.is_some()).count() <= FEW_PIECES;
        for piece in standing().filter(|piece| cast.contains(&piece.id) || (are_few && piece.is_alive())) {
            overlay.name(&self.game, piece);
        }
        overlay
    }
}

impl Scene {
    /// What the bottom of the screen says.
    pub(crate) fn caption(&self, story: &Story) -> String {
        let steps: Vec<usize> = self
            .moments
            .iter()
            .filter(|(_, age)| *age <= Overlay::FADING + Duration::from_millis(200))
            .map(|&(step, _)| step)
            .collect();
        story.caption(&steps)
    }
}

impl Story {
    /// The caption for steps that are shown together: an action's own, or who moves.
    pub(crate) fn caption(&self, steps: &[usize]) -> String {
        let steps = || steps.iter().map(|&step| &self.steps[step]);
        if let Some(step) = steps().rfind(|step| step.is_action() || step.transaction.captioned) {
            return step.text.clone();
        }
        let movers: BTreeSet<PieceId> = steps().flat_map(|step| step.cast()).collect();
        let mut names: Vec<String> = movers.iter().map(|&piece| one_line(self.game.name(piece))).collect();
        if names.len() < 2 {
            return steps().next_back().map(|step| step.text.clone()).unwrap_or_default();
        }
        if names.len() > MOST_MOVERS_NAMED + 1 {
            let others = names.split_off(MOST_MOVERS_NAMED).len();
            names.push(format!("{others} others"));
        }
        format!("{} move.", text::listed(names))
    }

    /// The points that a close-up of step `index` must take in.
    pub(crate) fn focus(&self, index: usize) -> Vec<Point> {
        battle::overlay::focus(&self.state(index).game, self.steps[index].events())
    }
}
