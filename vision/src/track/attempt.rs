//! Finds the table in one frame, and everything on it.

use calibration::{Camera, Lens, Pixel, SurveyError, Tag, lens_as_held, survey};
use rayon::prelude::*;
use tabletop::{Inches, Pose, TagId};

use super::bundle::{Bundle, Footing, Member, Placement};
use super::layout::Layout;
use super::lock::Lock;
use crate::Frame;
use crate::detect::detect_until;
use crate::fit::{Effort, Evidence, Optics, Quad, Stance, fit};
use crate::grey::{Area, Picture};
use crate::search::{Catalogue, Find, Prospect, Reader};
use crate::statistics::median;

/// How many tags the optics are learned from.
const TEACHERS: usize = 4;
/// With this many anchors in view, no more are hunted for before the camera is fitted.
const PLENTY: usize = 6;
/// The most pieces that help to fit the camera.
const HELPERS: usize = 64;
/// The least share of a tag that must be in view for it to help.
const CLEAR: f32 = 0.7;

/// The fewest standing pieces that a camera with no anchors can be found again from.
pub(super) const LANDMARKS: usize = 4;
/// How far from where it is held a piece may seem and still count as standing there.
const STANDING: Inches = Inches(0.15);

/// How a camera is to be found.
#[derive(Clone, Debug)]
pub(super) enum Mounting {
    /// From the anchors, behind this lens if it is known.
    Surveyed(Option<Lens>),
    /// It was here when it was last known, and only the pieces can tell if it has moved.
    ByHand(Camera),
}

/// One attempt to find the table.
pub(super) struct Attempt<'a> {
    pub(super) frame: &'a Frame,
    pub(super) catalogue: &'a Catalogue,
    pub(super) mounting: &'a Mounting,
    /// Where pieces were last known to stand.
    pub(super) hints: &'a [(TagId, Stance)],
    /// The optics of a moment ago, while the camera is still shaking. Then only known and plain tags are read.
    pub(super) hurry: Option<Optics>,
}

impl Attempt<'_> {
    fn picture(&self) -> Picture<'_> {
        Picture::of(self.frame)
    }

    /// The camera and every tag in view, anchors included.
    pub(super) fn run(&self, layout: &mut Layout) -> Result<(Lock, Vec<Find>), SurveyError> {
        let mut tags = detect_until(self.picture(), self.catalogue.table.family(), |tags| self.is_seeded(tags));
        tags.retain(|tag| self.catalogue.print(tag.id).is_some());
        let lens = match self.mounting {
            Mounting::Surveyed(Some(lens)) => {
                Some(lens_as_held(&layout.applied_to(&self.catalogue.table), &tags, self.frame.size(), lens)?)
            }
            Mounting::Surveyed(None) | Mounting::ByHand(_) => None,
        };
        let (mut placement, optics, mut finds) = match self.mounting {
            Mounting::Surveyed(_) => self.survey_anchors(&tags, lens.as_ref(), layout)?,
            Mounting::ByHand(camera) => {
                let camera = camera.with_lens(camera.lens().fitted_to(self.frame.size())?);
                (Placement::by_hand(self.realigned(&camera, &tags).unwrap_or(camera)), self.learn(&tags), Vec::new())
            }
        };
        let reader = placement.reader(optics, self.picture(), self.catalogue);
        tags.retain(|tag| !covers(&finds, tag.centre()));
        finds.par_extend(tags.par_iter().filter_map(|tag| reader.adopt(tag)));
        finds.extend(self.expected(&reader, &finds, layout));
        let contrast = median(finds.iter().map(|find| find.fit.contrast));
        let prospect = Prospect::new(self.catalogue, &placement.camera, placement.printed, contrast);
        if self.hurry.is_none() {
            let whole = Area { columns: 0..reader.picture.width, rows: 0..reader.picture.height };
            let known: Vec<Quad> = finds.iter().map(|find| find.fit.quad).collect();
            finds.extend(reader.search(&prospect, &[whole], &known));
        }
        if let Mounting::Surveyed(_) = self.mounting {
            placement = self.adjust(&placement, lens.as_ref(), &finds, layout).unwrap_or(placement);
        }
        Ok((Lock { placement, optics, prospect }, finds))
    }

    /// Whether `tags` are enough to find the camera by, and the rest can be left to the search.
    fn is_seeded(&self, tags: &[Tag]) -> bool {
        let anchors = self.catalogue.table.anchors();
        let seen = anchors.iter().filter(|anchor| tags.iter().any(|tag| tag.id == anchor.id)).count();
        let searches = self.hurry.is_none() && self.catalogue.survives_erasures();
        searches && seen >= anchors.len().min(PLENTY)
    }

    fn survey_anchors(
        &self,
        tags: &[Tag],
        lens: Option<&Lens>,
        layout: &Layout,
    ) -> Result<(Placement, Optics, Vec<Find>), SurveyError> {
        let first = survey(&layout.applied_to(&self.catalogue.table), tags, self.frame.size(), lens)?;
        let nearest = |anchor: &calibration::Anchor| {
            let expected = first.camera.project(anchor.pose.at)?;
            let same = tags.iter().filter(|tag| tag.id == anchor.id);
            same.min_by(|a, b| a.centre().distance(expected).total_cmp(&b.centre().distance(expected))).copied()
        };
        let anchors: Vec<Tag> = first.anchors.iter().filter_map(nearest).collect();
        let optics = self.learn(&anchors);
        let measured =
            |tag: &Tag| self.fitted(tag, optics, Effort::Measure).unwrap_or_else(|| Find::rough(tag, optics));
        let finds: Vec<Find> = anchors.par_iter().map(measured).collect();
        let members =
            self.anchor_members(&first.camera, first.scale, &finds, layout).into_iter().map(|(_, member)| member);
        let placement = Bundle::new(first.camera.clone(), lens, first.scale, members.collect()).solve();
        Ok((placement.unwrap_or_else(|| Placement::by_hand(first.camera)), optics, finds))
    }

    /// The camera near `old` that sees most pieces standing where they are held to, if there is one.
    fn realigned(&self, old: &Camera, tags: &[Tag]) -> Option<Camera> {
        let landmark = |tag: &Tag| {
            let (_, stance) = *self.hints.iter().find(|hint| hint.0 == tag.id)?;
            let (evidence, side) = (Evidence::rough(Quad::new(tag.corners), 0.2), self.catalogue.print(tag.id)?.side);
            Some(Member { evidence, side, footing: Footing::Anchor { pose: stance.pose(), slack: 0.0 }, stance })
        };
        let mut landmarks: Vec<Member> = tags.iter().filter_map(landmark).take(HELPERS / 4).collect();
        let fewest = LANDMARKS.max(landmarks.len() * 2 / 3);
        while landmarks.len() >= fewest {
            let mut bundle = Bundle::new(old.clone(), Some(old.lens()), 1.0, landmarks.clone());
            let camera = bundle.solve()?.camera;
            let strays =
                landmarks.iter().zip(&bundle.members).map(|(held, now)| held.stance.at().distance(now.stance.at()));
            let (worst, by) = strays.enumerate().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
            if by < STANDING {
                return Some(camera);
            }
            landmarks.remove(worst);
        }
        None
    }

    /// Fits a tag as any four corners.
    fn fitted(&self, tag: &Tag, optics: Optics, effort: Effort) -> Option<Find> {
        let pattern = self.catalogue.print(tag.id)?.pattern;
        let fit = fit(self.picture(), pattern, Quad::new(tag.corners), optics, effort, |seen| Some(seen.quad))?;
        Some(Find { id: tag.id, fit }).filter(|find| find.fit.visible > 0.6)
    }

    /// Learns the optics from a few of `tags`, each starting from what the last taught.
    fn learn(&self, tags: &[Tag]) -> Optics {
        if let Some(known) = self.hurry {
            return known;
        }
        let mut lessons = Vec::new();
        for tag in tags.iter().take(3 * TEACHERS) {
            let find = self.fitted(tag, Optics::pooled(&lessons).unwrap_or_default(), Effort::Learn);
            lessons.extend(find.map(|find| find.fit.optics.plausible()));
            if lessons.len() == TEACHERS {
                break;
            }
        }
        Optics::pooled(&lessons).unwrap_or_default()
    }

    /// The tags that the general detector missed, but that are where they were last known to be.
    fn expected(&self, reader: &Reader, finds: &[Find], layout: &Layout) -> Vec<Find> {
        let anchors =
            self.catalogue.table.anchors().iter().map(|anchor| (anchor.id, Stance::level(layout.pose(anchor))));
        let hints: Vec<_> = anchors.chain(self.hints.iter().copied()).collect();
        let revisit = |&(id, stance): &(TagId, Stance)| {
            let quad = stance.seen_by(reader.camera, reader.side(id)?).filter(|quad| !covers(finds, quad.centre()))?;
            reader.revisit(id, &quad)
        };
        hints.par_iter().filter_map(revisit).collect()
    }

    /// Each anchor in view. Of two with one id, the nearer to its place is taken.
    fn anchor_members(&self, camera: &Camera, printed: f64, finds: &[Find], layout: &Layout) -> Vec<(TagId, Member)> {
        let table = &self.catalogue.table;
        let member = |anchor: &calibration::Anchor| {
            let (side, place) = (self.catalogue.print(anchor.id)?.side, layout.pose(anchor).at);
            let flat = |find: &Find| {
                let Pose { heading, .. } = Stance::guess(camera, &find.fit.quad, side * printed)?.pose();
                Some(Pose { at: camera.locate(find.fit.quad.middle(), place.z)?, heading })
            };
            let same = finds.iter().filter(|find| find.id == anchor.id).filter_map(|find| Some((find, flat(find)?)));
            let (find, seen) = same.min_by(|a, b| a.1.at.distance(place).0.total_cmp(&b.1.at.distance(place).0))?;
            let footing = layout.footing(table, anchor, seen);
            Some((anchor.id, Member { evidence: find.fit.doubted(), side, footing, stance: Stance::level(seen) }))
        };
        table.anchors().iter().filter_map(member).collect()
    }

    /// Fits the camera again to every anchor, and to pieces, which cover the middle of the picture as anchors do not.
    fn adjust(&self, first: &Placement, lens: Option<&Lens>, finds: &[Find], layout: &mut Layout) -> Option<Placement> {
        let (ids, mut members): (Vec<_>, Vec<_>) =
            self.anchor_members(&first.camera, first.printed, finds, layout).into_iter().unzip();
        members.extend(self.piece_members(first, finds));
        let mut bundle = Bundle::new(first.camera.clone(), lens, first.printed, members);
        let placement = bundle.solve()?;
        let anchors: Vec<_> = ids.into_iter().zip(bundle.members.iter().map(|member| member.stance.pose())).collect();
        layout.record(&self.catalogue.table, &anchors, placement.slip());
        Some(placement)
    }

    fn piece_members(&self, placement: &Placement, finds: &[Find]) -> Vec<Member> {
        let clear: Vec<_> =
            finds.iter().filter(|find| find.fit.visible > CLEAR && !self.catalogue.is_anchor(find.id)).collect();
        let member = |find: &&Find| {
            let (camera, side) = (&placement.camera, self.catalogue.print(find.id)?.side);
            let start = Stance::guess(camera, &find.fit.quad, side * placement.printed)?;
            let widened = placement.widen(&find.fit.evidence, &start, side * placement.printed);
            let estimate = start.refined(&[(camera, &widened)], side * placement.printed)?;
            let member = Member { evidence: find.fit.doubted(), side, footing: Footing::Free, stance: estimate.stance };
            Some((member, estimate.height()))
        };
        let pieces: Vec<_> = clear.iter().step_by(clear.len().div_ceil(HELPERS).max(1)).filter_map(member).collect();
        let step = 0.002 * placement.camera.position().z.0;
        let near = |level: f64, (height, sigma): (f64, f64)| (height - level).abs() < 2.5 * sigma + step;
        let company = |level: f64| pieces.iter().map(|piece| piece.1).filter(move |&height| near(level, height));
        let busiest = pieces.iter().map(|(_, (height, _))| *height).max_by_key(|&level| company(level).count());
        let floor = busiest.filter(|&level| company(level).count() >= 5);
        let floor = floor.map(|level| f64::from(median(company(level).map(|(height, _)| height as f32))));
        let footed = pieces.into_iter().map(|(member, height)| {
            if floor.is_some_and(|floor| near(floor, height)) {
                Member { footing: Footing::Floor, ..member }
            } else {
                member
            }
        });
        footed.collect()
    }
}

fn covers(finds: &[Find], pixel: Pixel) -> bool {
    finds.iter().any(|find| find.fit.quad.contains(pixel))
}
