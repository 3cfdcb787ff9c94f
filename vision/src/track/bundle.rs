//! Fits the camera, the anchors' true places and the pieces together, from whole-pattern evidence.
//!
//! Each tag's own stance is integrated out, which leaves a small Gaussian problem in the camera's terms. Its marginal
//! likelihood then chooses how far to trust the anchors' places, the print, the lens and the table's flatness.

mod placement;
mod terms;
mod trust;

use calibration::{Camera, Lens};
use nalgebra::{Matrix6, SMatrix, Vector6};
use tabletop::{Inches, Pose};

pub(super) use self::placement::Placement;
use self::terms::{Covariance, DISTORTION, FLOOR, PRINTED, TERMS, Terms, camera_slopes, cameras, lens_terms};
use self::trust::Trust;
use crate::fit::{Corners, Evidence, Information, Stance, USUAL_TILT, Z};
use crate::statistics::median;

/// A webcam's usual focal length, in picture diagonals.
const USUAL_FOCAL: f64 = 0.72;

/// What is known of a tag before looking.
#[derive(Clone, Copy, Debug)]
pub(super) enum Footing {
    /// An anchor at about this pose. `slack` is a further standard deviation of its place, in inches.
    Anchor { pose: Pose, slack: f64 },
    /// A piece on the level that most share.
    Floor,
    /// A piece at any height.
    Free,
}

/// A tag that takes part.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) evidence: Evidence,
    /// Its stated side.
    pub(super) side: Inches,
    pub(super) footing: Footing,
    pub(super) stance: Stance,
}

/// The problem: a camera near `start`, behind the `calibrated` lens if there is one.
pub(super) struct Bundle {
    start: Camera,
    /// The terms that the lens would have if it were just as expected.
    expected: Terms,
    calibrated: bool,
    terms: Terms,
    trust: Trust,
    pub(super) members: Vec<Member>,
}

impl Bundle {
    pub(super) fn new(start: Camera, calibrated: Option<&Lens>, printed: f64, members: Vec<Member>) -> Self {
        let (own, size) = (start.lens(), start.size());
        let usual = Lens::pinhole(USUAL_FOCAL * size.diagonal(), size);
        let expected = lens_terms(calibrated.unwrap_or(&usual), size.diagonal()) - lens_terms(own, size.diagonal());
        let on_floor = members.iter().filter(|member| matches!(member.footing, Footing::Floor));
        let floor = median(on_floor.map(|member| member.stance.0[Z] as f32));
        let terms = Terms::ith(PRINTED, printed.ln()) + Terms::ith(FLOOR, floor.into());
        Self { start, expected, calibrated: calibrated.is_some(), terms, trust: Trust::FIRST, members }
    }

    /// Solves, and leaves each member at its likeliest stance.
    pub(super) fn solve(&mut self) -> Option<Placement> {
        let mut covariance = Covariance::zeros();
        for round in 0..8 {
            let (camera, nudged) = cameras(&self.start, &self.terms)?;
            let rows: Vec<_> = self.members.iter().map(|member| self.row(member, &camera, &nudged)).collect();
            if matches!(round, 1 | 3) {
                self.choose_trust(&rows);
            }
            let solution = self.solution(&rows, self.trust)?;
            for (index, row) in rows.iter().enumerate() {
                if let Some(step) =
                    row.as_ref().and_then(|row| self.stance_step(&self.members[index], row, &solution.step))
                {
                    self.members[index].stance.0 += step;
                }
            }
            self.terms += solution.step;
            covariance = solution.covariance;
            if round >= 4 && solution.step.amax() < 2e-3 {
                break;
            }
        }
        let (camera, nudged) = cameras(&self.start, &self.terms)?;
        let placement =
            Placement { camera, printed: self.printed(), trust: self.trust, doubt: Some((nudged, covariance)) };
        (placement.camera.position().z.0 > 0.0).then_some(placement)
    }

    fn printed(&self) -> f64 {
        self.terms[PRINTED].exp()
    }

    fn row(&self, member: &Member, camera: &Camera, nudged: &[Camera]) -> Option<Row> {
        let side = member.side * self.printed();
        let (quad, by_stance) = member.stance.linearised(camera, side)?;
        // Slopes at the fitted stance would bend the camera so as to make the pieces' tilts and heights seem smaller.
        let mut expected = Stance::level(member.stance.pose());
        if matches!(member.footing, Footing::Floor) {
            let at = camera.locate(quad.middle(), Inches(self.terms[FLOOR]))?;
            expected = Stance::level(Pose { at, ..expected.pose() });
        }
        let mut by_terms = camera_slopes(camera, nudged, &expected, side)?;
        let mut stray = Vector6::zeros();
        match member.footing {
            Footing::Anchor { pose, .. } => stray = member.stance.0 - Stance::level(pose).0,
            Footing::Floor => {
                stray[Z] = member.stance.0[Z] - self.terms[FLOOR];
                by_terms.set_column(FLOOR, &by_stance.column(Z));
            }
            Footing::Free => {}
        }
        stray[3] = 0.0;
        stray.fixed_rows_mut::<2>(4).copy_from(&member.stance.0.fixed_rows::<2>(4));
        Some(Row { miss: member.evidence.quad.0 - quad.0 + by_stance * stray, by_terms, by_stance, stray })
    }

    /// The variance of each term of a member's stance before looking.
    fn freedom(&self, member: &Member, trust: Trust) -> Matrix6<f64> {
        let height = self.start.position().z.0;
        let (anywhere, curl) = (0.1 * height, 3.0 * trust.roughness);
        let sigmas = match member.footing {
            Footing::Anchor { slack, .. } => {
                let slip = slack.hypot(trust.slip * height);
                [slip, slip, 0.0, 0.3, curl, curl]
            }
            Footing::Floor => [anywhere, anywhere, 0.0012 * height, 0.3, USUAL_TILT, USUAL_TILT],
            Footing::Free => [anywhere, anywhere, anywhere, 0.3, USUAL_TILT, USUAL_TILT],
        };
        Matrix6::from_diagonal(&Vector6::from(sigmas.map(|sigma| sigma * sigma)))
    }

    /// The covariance of a member's miss.
    fn scatter(&self, member: &Member, row: &Row, trust: Trust) -> Option<Information> {
        let own = trust.doubted(&member.evidence).information.cholesky()?.inverse();
        Some(own + row.by_stance * self.freedom(member, trust) * row.by_stance.transpose())
    }

    fn stance_step(&self, member: &Member, row: &Row, step: &Terms) -> Option<Vector6<f64>> {
        let unexplained = self.scatter(member, row, self.trust)?.cholesky()?.solve(&(row.miss - row.by_terms * step));
        let floor = Vector6::ith(Z, if matches!(member.footing, Footing::Floor) { step[FLOOR] } else { 0.0 });
        Some(self.freedom(member, self.trust) * row.by_stance.tr_mul(&unexplained) - row.stray + floor)
    }

    /// The terms' standard deviations before looking.
    fn latitude(&self, trust: Trust) -> Terms {
        let far = self.start.position().z.0;
        let lens = if self.calibrated {
            [0.003, 0.0003, 0.001, 0.001, 0.002, 0.002, 0.0003, 0.0003].map(|sigma| sigma * trust.staleness)
        } else {
            [0.35, 0.0005, 0.012, 0.012, 0.2, 0.06, 0.001, 0.001]
        };
        Terms::from_iterator([1.0, 1.0, 1.0, far, far, far].into_iter().chain(lens).chain([trust.print, 0.1 * far]))
    }

    fn solution(&self, rows: &[Option<Row>], trust: Trust) -> Option<Solution> {
        let stiffness = self.latitude(trust).map(|sigma| 1.0 / (sigma * sigma));
        let mut pull = self.expected - self.terms;
        if !self.calibrated {
            // Real barrel lenses have k2 near k1 squared.
            pull[DISTORTION + 1] += (self.terms[DISTORTION] - self.expected[DISTORTION]).min(0.0).powi(2);
        }
        let (mut normal, mut push) = (Covariance::from_diagonal(&stiffness), stiffness.component_mul(&pull));
        let mut cost = pull.dot(&push) - stiffness.map(f64::ln).sum();
        for (member, row) in self.members.iter().zip(rows) {
            let Some(row) = row else { continue };
            let scatter = self.scatter(member, row, trust)?.cholesky()?;
            let (mut weighted, misfit) = (scatter.solve(&row.by_terms), row.miss.dot(&scatter.solve(&row.miss)));
            // A piece that is far from what was assumed of it is more likely wrong than the camera.
            let weight =
                if matches!(member.footing, Footing::Anchor { .. }) { 1.0 } else { (12.0 / (4.0 + misfit)).min(1.0) };
            weighted *= weight;
            normal += row.by_terms.tr_mul(&weighted);
            push += weighted.tr_mul(&row.miss);
            cost += weight * misfit + scatter.ln_determinant();
        }
        let normal = normal.cholesky()?;
        let step = normal.solve(&push);
        let likelihood = -0.5 * (cost - step.dot(&push) + normal.ln_determinant());
        Some(Solution { step, covariance: normal.inverse(), likelihood })
    }

    /// Picks the trust that best explains the anchors, one respect at a time.
    fn choose_trust(&mut self, rows: &[Option<Row>]) {
        let is_anchor = |member: &Member| matches!(member.footing, Footing::Anchor { .. });
        let rows: Vec<_> =
            rows.iter().zip(&self.members).map(|(row, member)| row.filter(|_| is_anchor(member))).collect();
        for respect in [1, 0, 2, 3, 1, 0] {
            let variants = self.trust.variants(respect).into_iter();
            let scored =
                variants.filter_map(|(trust, prior)| Some((trust, prior + self.solution(&rows, trust)?.likelihood)));
            self.trust = scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(self.trust, |best| best.0);
        }
    }
}

/// One member, linearised.
#[derive(Clone, Copy)]
struct Row {
    /// The evidence less what the member would look like at its expected stance.
    miss: Corners,
    by_terms: SMatrix<f64, 8, TERMS>,
    by_stance: SMatrix<f64, 8, 6>,
    /// Its stance less the expected one.
    stray: Vector6<f64>,
}

struct Solution {
    step: Terms,
    covariance: Covariance,
    /// The logarithm of the marginal likelihood.
    likelihood: f64,
}
