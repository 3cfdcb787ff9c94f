//! When the cameras are fitted together, and to what.
//!
//! The table is surveyed *afresh*, from what the table file states, whenever there is much more to go by than before:
//! at first, once the armies have been set out, and when another camera finds it. Every piece is then measured again.
//! A camera that has only been knocked is fitted to the places that are already held, so that nobody moves.

use std::collections::BTreeSet;
use std::sync::Arc;

use calibration::{Height, MeasuredTag, Survey, Surveyor, View};
use tabletop::Inches;

use super::anchor_map::AnchorMap;
use super::camera_fix::Stage;
use super::camera_tracker::CameraTracker;
use super::follower::TagFollower;
use super::{Tracker, Warning};
use crate::guided::TagSet;
use crate::statistics::median;

/// There is much more to go by once the tags in view have grown by this factor and this many more. Less would keep
/// shifting the pieces by a hair.
const GROWTH: f64 = 1.4;
const GROWTH_COUNT: usize = 2;
/// The fewest anchors in view by which the table can be surveyed afresh.
const MIN_ANCHORS: usize = 3;
/// The least share of a piece's tag that must be in view for it to help.
const MIN_VISIBLE: f32 = 0.6;
/// The anchors are called curled if this many bow by this many half sides. One may only be partly hidden.
const MIN_CURLED: usize = 2;
const CURLED_BEND: f64 = 0.02;

/// What the table was last surveyed afresh from.
#[derive(Debug, Default)]
pub(super) struct SurveyBasis {
    cameras: usize,
    tags: usize,
}

impl Tracker {
    /// Fits the cameras together if one has just been found, or if there is much more to go by and all is `still`.
    /// Returns whether the table was surveyed afresh.
    pub(super) fn survey_if_due(&mut self, still: bool) -> bool {
        let followers: Vec<&TagFollower> = self.cameras.iter().filter_map(CameraTracker::follower).collect();
        let is_new = followers.iter().any(|follower| follower.fix.stage == Stage::Placed);
        let seen = || followers.iter().flat_map(|follower| &follower.readings.0).filter(|reading| reading.is_seen());
        let basis = SurveyBasis { cameras: followers.len(), tags: seen().count() };
        let has_grown = basis.cameras > self.basis.cameras
            || (still && basis.tags >= (GROWTH * self.basis.tags as f64) as usize + GROWTH_COUNT);
        if !(is_new || has_grown) {
            return false;
        }
        let anchors: BTreeSet<_> = seen().map(|reading| reading.id).filter(|&id| self.tag_set.is_anchor(id)).collect();
        let is_by_hand = self.cameras.iter().any(|camera| camera.pose_source().by_hand.is_some());
        let afresh = has_grown && (anchors.len() >= MIN_ANCHORS || is_by_hand);
        if has_grown {
            self.basis = basis;
        }
        if !(is_new || afresh) {
            return false;
        }
        let is_solved = self.survey(afresh);
        is_solved && afresh
    }

    /// Says whether there was a solution.
    fn survey(&mut self, afresh: bool) -> bool {
        let Self { cameras, tag_set, anchor_map, tracks, expectations, .. } = self;
        let mut followers: Vec<&mut TagFollower> = cameras.iter_mut().filter_map(CameraTracker::follower_mut).collect();
        let tags: Vec<Vec<MeasuredTag>> = followers.iter().map(|follower| helpful_tags(follower, tag_set)).collect();
        let views: Vec<View> =
            followers.iter().zip(&tags).map(|(it, tags)| View { camera: it.fix.estimate(), tags }).collect();
        let known = if afresh {
            Surveyor::new(&tag_set.table)
        } else {
            anchor_map.surveyor(&tag_set.table, &tracks.held_poses())
        };
        let surfaces = &expectations.surfaces();
        let Some(survey) = Surveyor { surfaces, ..known }.survey(&views).map(Arc::new) else {
            let placed = followers.iter_mut().filter(|follower| follower.fix.stage == Stage::Placed);
            placed.for_each(|follower| follower.fix.stage = Stage::Unsolved);
            return false;
        };
        if afresh {
            *anchor_map = AnchorMap::default();
            anchor_map.error = anchors_error(&survey, &tags);
        }
        anchor_map.record(&tag_set.table, survey.anchors());
        let map_error = if afresh { Inches::ZERO } else { anchor_map.error };
        followers.iter_mut().enumerate().for_each(|(view, follower)| follower.fix.adopt(&survey, view, map_error));
        true
    }

    /// What the first camera has found of the paper.
    pub(super) fn paper_warnings(&self) -> Vec<Warning> {
        let Some(follower) = self.cameras.iter().find_map(CameraTracker::follower) else { return Vec::new() };
        let print = follower.fix.survey.print();
        let scale = print.misprint().map(|printed| Warning::Scale { printed });
        let anchor_scale = print.anchors_misprint().map(|printed| Warning::AnchorScale { printed });
        let short = print.shortfall().map(|by| Warning::ShortPrint { by });
        let anchors = follower.readings.0.iter().filter(|reading| self.tag_set.is_anchor(reading.id));
        let curled = anchors.filter(|anchor| anchor.fit.bend > CURLED_BEND).count() >= MIN_CURLED;
        [scale, anchor_scale, short, curled.then_some(Warning::CurledAnchors)].into_iter().flatten().collect()
    }
}

fn helpful_tags(follower: &TagFollower, tag_set: &TagSet) -> Vec<MeasuredTag> {
    let seen = follower.readings.0.iter().filter(|reading| reading.is_seen());
    let helpful = seen.filter(|reading| tag_set.is_anchor(reading.id) || reading.fit.visible > MIN_VISIBLE);
    helpful.map(|reading| MeasuredTag { id: reading.id, corners: reading.fit.inflated() }).collect()
}

/// The usual error of an anchor's place on the table, as the views with these `tags` give it.
fn anchors_error(survey: &Survey, tags: &[Vec<MeasuredTag>]) -> Inches {
    let each = tags.iter().enumerate().flat_map(|(view, tags)| tags.iter().map(move |tag| (view, tag)));
    let anchors = each.filter(|(_, tag)| survey.anchors().contains_key(&tag.id));
    let located = anchors.filter_map(|(view, tag)| survey.locate(tag.id, &[(view, &tag.corners)]));
    Inches(median(located.map(|it| it.with_height(Height { mean: 0.0, sigma: 0.0 }).error().0 as f32)).into())
}
