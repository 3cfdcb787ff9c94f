//! The table's sizes against the picture. One that was only assumed gives way, and one that is in doubt widens errors.

use calibration::{Assumed, MarkerRange, Table};
use tabletop::Point;

use super::anchor_map::AnchorMap;
use super::camera_tracker::CameraTracker;
use super::fusion::Tracks;
use super::surveying::SurveyBasis;
use super::tag_sizes::{SizeCheck, SizeSample, check_range};
use super::{Report, Tracker, Warning};
use crate::guided::TagSet;
use crate::{Frame, looks_mirrored, read_anchors};

impl Tracker {
    /// Says which of the table's sizes nobody has stated. The table's own is measured from the first camera's anchors,
    /// which must be the [standard](Table::standard) ones, and a tag's from the pieces.
    pub fn assume(&mut self, assumed: Assumed) {
        self.assumed = assumed;
        self.start_afresh(self.table().clone());
    }

    /// The table, with whatever sizes the picture has corrected.
    pub fn table(&self) -> &Table {
        &self.tag_set.table
    }

    /// The sizes that are still only assumed.
    pub fn assumed(&self) -> &Assumed {
        &self.assumed
    }

    fn start_afresh(&mut self, table: Table) {
        self.tag_set = TagSet::new(table, &self.assumed, self.expectations.ids.as_ref());
        self.tracks = Tracks::default();
        self.basis = SurveyBasis::default();
        self.cameras.iter_mut().for_each(CameraTracker::restart);
    }

    /// Measures a table whose size is assumed. Until that succeeds, nothing on it can be measured.
    pub(super) fn measure_table(&mut self, frames: &[Option<Frame>]) -> Result<(), Warning> {
        if !self.assumed.table_size {
            return Ok(());
        }
        let (Some(tracker), Some(Some(frame))) = (self.cameras.first(), frames.first()) else {
            return Err(Warning::NoTable { camera: 0, why: "it has no picture to measure the table by".to_owned() });
        };
        let tags = read_anchors(frame, self.table());
        match self.table().measured(&tags, frame.size(), tracker.pose_source().lens.as_ref()) {
            Ok(table) => {
                self.assumed.table_size = false;
                self.anchor_map = AnchorMap::default();
                self.start_afresh(table);
                Ok(())
            }
            Err(_) if looks_mirrored(frame, self.table()) => Err(Warning::Mirrored { camera: 0 }),
            Err(why) => Err(Warning::NoTable { camera: 0, why: why.to_string() }),
        }
    }

    /// Takes each assumed size of tag that the picture corrects, and says whether there was one.
    pub(super) fn correct_tag_sizes(&mut self) -> bool {
        let corrected = |&range: &MarkerRange| match self.check_size(range) {
            SizeCheck::Corrected(size) => MarkerRange { size, ..range },
            _ => range,
        };
        let markers: Vec<MarkerRange> = self.table().markers().iter().map(corrected).collect();
        if markers == self.table().markers() {
            return false;
        }
        let Ok(table) = self.table().with_markers(markers) else { return false };
        self.start_afresh(table);
        true
    }

    /// Notes the sizes that the picture confirms. Where it disputes one, each error grows to cover both readings.
    pub(super) fn check_sizes(&mut self, report: &mut Report) {
        if let Some(printed) = self.cameras.iter().find_map(|tracker| tracker.fix()?.survey.print().misprint()) {
            for sighting in &mut report.sightings {
                sighting.widen(sighting.pose.at.distance(Point::default()) * (1.0 - 1.0 / printed).abs());
            }
        }
        for range in self.table().markers().to_vec() {
            match self.check_size(range) {
                SizeCheck::Resized(measured) => report.warnings.push(Warning::Resized { range, measured }),
                SizeCheck::Confirmed if report.still => {
                    self.confirmed.insert(range.first);
                    self.assumed.tag_sizes.remove(&range.first);
                }
                SizeCheck::Corrected(measured) | SizeCheck::Disputed(measured) => {
                    self.widen_errors(report, range, measured.0 / range.size.0);
                    if report.still {
                        report.warnings.push(Warning::TagSize { range, measured });
                    }
                }
                SizeCheck::Confirmed | SizeCheck::Undecided => {}
            }
        }
    }

    /// Whether any tags in view have been measured at another size than the table's, or might be.
    pub(super) fn are_sizes_in_doubt(&self) -> bool {
        let is_settled =
            |&range: &MarkerRange| matches!(self.check_size(range), SizeCheck::Confirmed | SizeCheck::Undecided);
        !self.table().markers().iter().all(is_settled)
    }

    /// Allows for the tags of `range` being `factor` times as large.
    fn widen_errors(&self, report: &mut Report, range: MarkerRange, factor: f64) {
        for sample in self.samples(range) {
            if let Some(sighting) = report.sightings.iter_mut().find(|sighting| sighting.id == sample.id) {
                sighting.widen(sample.at.distance(sample.scaled(factor)));
            }
        }
    }

    fn samples(&self, range: MarkerRange) -> Vec<SizeSample> {
        self.tracks.samples().filter(|sample| range.contains(sample.id)).collect()
    }

    fn check_size(&self, range: MarkerRange) -> SizeCheck {
        let resized = self.cameras.iter().find_map(|tracker| tracker.fix()?.survey.print().resized(range.size));
        if resized.is_none() && self.confirmed.contains(&range.first) {
            return SizeCheck::Confirmed;
        }
        let (is_assumed, mut samples) = (self.assumed.tag_sizes.contains(&range.first), self.samples(range));
        if let Some(size) = resized {
            samples.iter_mut().for_each(|sample| sample.at = sample.scaled(range.size.0 / size.0));
        }
        match (check_range(self.table(), range, is_assumed, &samples, &self.expectations), resized) {
            (SizeCheck::Corrected(usual), _) => SizeCheck::Corrected(usual),
            (_, Some(size)) if !samples.is_empty() => SizeCheck::Resized(size),
            (check, _) => check,
        }
    }
}
