//! The last picture of the table at rest, which the next is compared with.

use calibration::Camera;
use tabletop::{Inches, TableSize};
use vision::Frame;

use super::Sight;
use super::body::Body;
use super::contrast::Contrast;
use crate::change::{Change, Shaded};
use crate::plan::{Grid, Perspective, Plan};

/// Light is taken to be even over a square of this side.
const EVEN_LIGHT: Inches = Inches(1.0);
/// A tagged piece that has gone further than this accounts for the changes within this of it.
const TAGGED_MOVE: Inches = Inches(0.15);
const ROUND_TAGGED: Inches = Inches(0.3);

pub(super) struct Reference {
    pub(super) frame: Frame,
    pub(super) camera: Camera,
    /// It is drawn only once there are pieces to follow. Under an obstruction it keeps what an earlier picture showed.
    plan: Option<Plan>,
    tagged: Vec<Body>,
}

impl Reference {
    pub(super) fn new(sight: &Sight, plan: Option<Plan>) -> Self {
        Self { frame: sight.frame.clone(), camera: sight.camera.clone(), plan, tagged: sight.tagged.to_vec() }
    }

    fn plan(&mut self, table: TableSize) -> &Plan {
        let Self { frame, camera, plan, .. } = self;
        plan.get_or_insert_with(|| Plan::draw(frame, camera, Grid::of_table(table, camera.position())))
    }

    /// How much each of `bodies` stands out from the ground, where the `others` stand too.
    pub(super) fn prominences(&mut self, table: TableSize, bodies: &[Body], others: &[Body]) -> Vec<f32> {
        let Plan { view, colours } = self.plan(table);
        let outlines: Vec<_> = bodies.iter().map(|body| body.silhouette(view)).collect();
        let wanted = outlines.iter().flat_map(|outline| outline.cells());
        let [contrast] = Contrast::of([&Shaded::new(colours.clone())], view, &[bodies, others].concat(), wanted);
        outlines.iter().map(|outline| contrast.of_outline(outline)).collect()
    }

    /// What has changed by the time of `sight`, less what tags account for, and how the two pictures were seen.
    pub(super) fn change(&mut self, table: TableSize, sight: &Sight) -> (Change, [Perspective; 2]) {
        let then = self.plan(table);
        let now = Plan::draw(sight.frame, sight.camera, then.view.grid);
        let views = [then.view, now.view];
        let mut change = Change::between(&then.colours, now.colours, now.view.grid.steps(EVEN_LIGHT));
        for (bodies, others, view) in
            [(&self.tagged[..], sight.tagged, &views[0]), (sight.tagged, &self.tagged, &views[1])]
        {
            for moved in bodies.iter().filter(|body| !others.iter().any(|other| body.is_like(other, TAGGED_MOVE))) {
                moved.grown(ROUND_TAGGED).silhouette(view).cells().for_each(|cell| change.strength.set(cell, 0.0));
            }
        }
        (change, views)
    }
}
