//! Moves the pieces so as to account for one comparison.

use tabletop::{Inches, Outline, TableSize};

use super::arrivals::Search;
use super::body::Body;
use super::comparison::Comparison;
use super::departures::{Departure, Lineup};
use super::footing::Surfaces;
use super::pairing::{self, Fate, Rival, SAME_PLACE};
use super::piece::{Doubt, FollowId, Prospects};
use super::track::{NOTICEABLE, Track};

/// Of `tracks`, those that are on the table come first, and have these `bodies`.
pub(super) fn explain(
    comparison: &Comparison,
    mut tracks: Vec<&mut Track>,
    bodies: &[Body],
    table: TableSize,
    tops: &[(Outline, Inches)],
) {
    let surfaces = Surfaces { tops, levels: bodies.iter().map(|body| body.pose.at.z).collect() };
    let lost = tracks.split_off(bodies.len());
    let lineup = Lineup::new(comparison, bodies);
    let (mut leavers, mut standing): (Vec<(&mut Track, Departure)>, Vec<Body>) = (Vec::new(), Vec::new());
    for (index, track) in tracks.into_iter().enumerate() {
        let prominence = comparison.after.prominence(&track.body);
        let has_come = !track.is_seen && !track.is_hidden && prominence > NOTICEABLE;
        if has_come {
            track.is_seen = true;
            track.prominence = prominence;
        }
        if !has_come && !track.is_hidden && (lineup.has_changed(index) || track.has_faded(prominence)) {
            leavers.push((track, lineup.departure(index)));
        } else if track.is_seen && !has_come {
            standing.push(track.body);
        }
    }
    let left = leavers.len();
    leavers.extend(lost.into_iter().filter_map(|track| track.lost.clone().map(|departure| (track, departure))));
    if leavers.is_empty() {
        return;
    }

    let (tracks, departures): (Vec<&mut Track>, Vec<Departure>) = leavers.into_iter().unzip();
    let (ids, prospects): (Vec<FollowId>, Vec<Prospects>) =
        tracks.iter().map(|track| (track.id, track.prospects)).unzip();
    let search = Search::run(comparison, &departures, left, &standing, table);
    let outcomes = pairing::pair(&search, &departures, &prospects, left);
    for (index, (track, (fate, rival))) in tracks.into_iter().zip(outcomes).enumerate() {
        let doubt = rival.map(|rival| match rival {
            Rival::Swap(other) => Doubt::Swapped(ids[other]),
            Rival::Elsewhere => Doubt::Elsewhere,
        });
        match fate {
            Fate::Gone if index >= left => continue,
            Fate::Gone => track.lose(departures[index].clone(), doubt),
            Fate::Stayed => track.stay(None, doubt),
            Fate::Fell(towards) => track.stay(Some(towards), doubt),
            Fate::Arrived(arrival) => {
                let (body, _) = search.filled_by(arrival, index);
                if index < left && body.is_like(&departures[index].body, SAME_PLACE) {
                    track.stay(None, doubt);
                } else {
                    let view = &comparison.after.view;
                    track.arrive(body.at(surfaces.feet(&body, &comparison.before.colours, view)), view, doubt);
                }
            }
        }
        track.prominence = comparison.after.prominence(&track.body);
    }
}
