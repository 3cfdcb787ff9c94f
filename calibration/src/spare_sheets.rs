//! Tells a printed sheet of spare tags from pieces.
//!
//! Its tags face one way in rows and columns, as a squad in ranks may. But a base has room for a figure in front of its
//! tag, and a sheet has only the label.

use tabletop::{Degrees, Inches, Millimetres, Sighting};

use crate::Table;

/// The fewest tags that make a sheet, and the fewest pairs of them that must be too close for bases.
const MIN_TAGS: usize = 4;
const MIN_CLOSE_PAIRS: usize = 2;
/// A base is longer than its tag's paper by two studs, 16 mm: one for the label and one for the figure. On a sheet
/// the label and the gap take 12 mm. This is between them.
const LEAST_BASE_BEYOND_PAPER: Millimetres = Millimetres(14.0);
/// Tags with no more than this between their papers are neighbours in a column, on a sheet or in ranks.
const NEXT_RANK: Millimetres = Millimetres(32.0);
/// How far tags of one sheet may seem to differ in heading, and to be out of line as a share of their side.
const HEADING_TOLERANCE: Degrees = Degrees(6.0);
const LINE_TOLERANCE: f64 = 0.3;
/// Tags in line are of one group up to so many sides apart, which bridges one that is not read.
const REACH_SIDES: f64 = 4.0;
/// A sheet lies lower than this. Tags that are carried above figures' heads can be packed edge to edge.
const HIGHEST: Inches = Inches(1.0);

impl Table {
    /// Those of `tags` that are still on their printed sheet.
    pub fn spare_tags(&self, tags: &[Sighting]) -> Vec<Sighting> {
        let sized = |tag: &Sighting| Some(LyingTag { sighting: *tag, side: self.tag_size(tag.id)?.into() });
        let mut rest: Vec<LyingTag> = tags.iter().filter(|tag| tag.pose.at.z < HIGHEST).filter_map(sized).collect();
        let mut spares = Vec::new();
        while let Some(first) = rest.pop() {
            let (mut group, mut visited) = (vec![first], 0);
            while let Some(&member) = group.get(visited) {
                group.extend(rest.extract_if(.., |other| member.is_in_line_with(other)));
                visited += 1;
            }
            if is_sheet(&group) {
                spares.extend(group.iter().map(|tag| tag.sighting));
            }
        }
        spares
    }
}

fn is_sheet(group: &[LyingTag]) -> bool {
    if group.len() < MIN_TAGS {
        return false;
    }
    let gaps = group.iter().flat_map(|behind| group.iter().filter_map(|ahead| behind.gap_in_column(ahead)));
    let (close, roomy): (Vec<_>, Vec<_>) =
        gaps.filter(|&gap| gap < NEXT_RANK.into()).partition(|&gap| gap < LEAST_BASE_BEYOND_PAPER.into());
    close.len() >= MIN_CLOSE_PAIRS && close.len() > roomy.len()
}

#[derive(Clone, Copy)]
struct LyingTag {
    sighting: Sighting,
    /// Of its black square.
    side: Inches,
}

impl LyingTag {
    /// How far `other` is ahead of it and to its side, if the two are near and face one way.
    fn offset(&self, other: &Self) -> Option<(Inches, Inches)> {
        let (own, other) = (self.sighting.pose, other.sighting.pose);
        let distance = own.at.plan_distance(other.at);
        if distance > self.side * REACH_SIDES || own.heading.away_from(other.heading) > HEADING_TOLERANCE {
            return None;
        }
        let (sin, cos) = (own.at.heading_to(other.at) - own.heading).radians().sin_cos();
        Some((distance * cos, (distance * sin).abs()))
    }

    fn is_in_line_with(&self, other: &Self) -> bool {
        self.offset(other).is_some_and(|(ahead, aside)| ahead.abs().min(aside) < self.side * LINE_TOLERANCE)
    }

    /// The room between its paper and that of `other`, if that is straight ahead.
    fn gap_in_column(&self, other: &Self) -> Option<Inches> {
        let (ahead, aside) = self.offset(other)?;
        (ahead > self.side && aside < self.side * LINE_TOLERANCE).then(|| ahead - self.side * Table::TAG_PAPER)
    }
}

#[cfg(test)]
mod tests {
    use tabletop::{Offset, Point, Pose, TableSize, TagId};

    use super::*;

    /// Figures' tags from id 10 in `rows` of five, so many millimetres apart across and down.
    fn grid(rows: u16, [across, down]: [f64; 2], height: f64) -> Vec<Sighting> {
        let corner = Pose { at: Point::new(20.0, 10.0, height), heading: Degrees(68.0) };
        let tag = |index: u16| {
            let [left, ahead] = [across * f64::from(index % 5), down * f64::from(index / 5)].map(Millimetres);
            let at = corner.point(Offset { ahead: ahead.into(), left: left.into(), up: Inches::ZERO });
            Sighting::seen(TagId(10 + index), Pose { at, ..corner }, Inches(0.2))
        };
        (0..5 * rows).map(tag).collect()
    }

    fn spares(tags: &[Sighting]) -> usize {
        Table::standard(TableSize::default()).spare_tags(tags).len()
    }

    #[test]
    fn a_sheet_is_known_with_some_tags_unread_and_a_piece_beside_it() {
        let mut tags = grid(3, [35.4, 43.4], 0.0);
        tags.retain(|tag| ![11, 17, 18, 22].contains(&tag.id.0));
        let beside = Pose { at: Point::new(21.5, 9.4, 0.3), heading: Degrees(100.0) };
        tags.push(Sighting::seen(TagId(99), beside, Inches(0.2)));
        assert_eq!(spares(&tags), 11);
    }

    #[test]
    fn squads_in_ranks_are_no_sheet() {
        assert_eq!(spares(&grid(1, [32.0, 0.0], 0.3)), 0, "one rank, with bases touching");
        assert_eq!(spares(&grid(3, [32.0, 48.0], 0.3)), 0, "three such ranks");
        assert_eq!(spares(&grid(3, [32.0, 32.0], 1.8)), 0, "tags above their heads");
    }
}
