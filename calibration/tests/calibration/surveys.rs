//! Cameras and tables recovered from the corners that a known camera sees.

use brikscope_calibration::{
    Anchor, Camera, Family, Legibility, Lens, LensUse, PictureSize, Pixel, Scale, SurveyError, Table, Tag, survey,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tabletop::{Degrees, Inches, Millimetres, Point, TableSize, TagId};

const SIZE: PictureSize = PictureSize::new(1920, 1080);

fn table() -> Table {
    Table::standard(TableSize::default())
}

/// A barrel lens on a tripod, somewhere along the near side.
fn camera(random: &mut ChaCha8Rng) -> Camera {
    let from = Point::new(random.random_range(15.0..33.0), random.random_range(-20.0..10.0), 56.0);
    let centre = Pixel::new(random.random_range(945.0..975.0), random.random_range(525.0..555.0));
    let lens = Lens::new(Some(SIZE), [1400.0; 2], centre, &[-0.2, 0.06, 0.0, 0.0, 0.0]).unwrap();
    Camera::looking_at(from, Point::new(24.0, 17.0, 0.0), 1400.0, SIZE).with_lens(lens)
}

/// The anchors' corners, with a twentieth of a pixel of noise.
fn seen(camera: &Camera, anchors: &[Anchor], random: &mut ChaCha8Rng) -> Vec<Tag> {
    let mut noisy =
        |at: Pixel| Pixel::new(at.x + random.random_range(-0.09..0.09), at.y + random.random_range(-0.09..0.09));
    anchors
        .iter()
        .map(|anchor| Tag { id: anchor.id, corners: anchor.corners().map(|at| noisy(camera.project(at).unwrap())) })
        .collect()
}

fn laid_by_hand(random: &mut ChaCha8Rng) -> Vec<Anchor> {
    let mut anchors = table().anchors().to_vec();
    for anchor in &mut anchors {
        anchor.pose.at = anchor.pose.at.stepped(Degrees(random.random_range(0.0..360.0)), Inches(0.3));
        anchor.pose.heading = Degrees(random.random_range(86.0..94.0));
    }
    anchors
}

fn spots() -> impl Iterator<Item = Point> + Clone {
    (0..20).map(|i| Point::new(f64::from(4 + i % 5 * 10), f64::from(3 + i / 5 * 10), 0.0))
}

/// The worst error in the range between two spots on the table.
fn worst_range(truth: &Camera, found: &Camera) -> f64 {
    let measured = |spot: Point| found.locate(truth.project(spot).unwrap(), spot.z).unwrap();
    let errors =
        spots().flat_map(|a| spots().map(move |b| (measured(a).distance(measured(b)) - a.distance(b)).abs().0));
    errors.fold(0.0, f64::max)
}

/// Runs `trial` for several cameras, and gives the mean of its results.
fn mean_of(trial: impl Fn(&Camera, &mut ChaCha8Rng) -> f64) -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..8).map(|_| trial(&camera(&mut random), &mut random)).sum::<f64>() / 8.0
}

#[test]
fn exact_anchors_give_the_camera_with_a_lens_or_without() {
    for (calibrated, limit) in [(true, 0.02), (false, 0.06)] {
        let worst = mean_of(|truth, random| {
            let tags = seen(truth, table().anchors(), random);
            let found = survey(&table(), &tags, SIZE, calibrated.then(|| truth.lens())).unwrap();
            assert!(found.cameras()[0].camera().position().distance(truth.position()).0 < 2.5);
            assert_eq!((found.print().misprint(), found.anchors().len()), (None, 8));
            worst_range(truth, &found.cameras()[0].camera())
        });
        assert!(worst < limit, "{worst}");
    }
}

#[test]
fn anchors_laid_by_hand_are_surveyed() {
    for (calibrated, limit) in [(true, 0.2), (false, 0.3)] {
        let worst = mean_of(|truth, random| {
            let tags = seen(truth, &laid_by_hand(random), random);
            let found = survey(&table(), &tags, SIZE, calibrated.then(|| truth.lens())).unwrap();
            assert_eq!(found.anchors().len(), 8);
            worst_range(truth, &found.cameras()[0].camera())
        });
        assert!(worst < limit, "{worst}");
    }
}

#[test]
fn a_moved_anchor_is_found_where_it_lies_and_neither_it_nor_a_spare_moves_the_camera() {
    let worst = mean_of(|truth, random| {
        let mut anchors = table().anchors().to_vec();
        anchors.push(anchors[1]);
        anchors[8].pose.at = Point::new(30.0, 12.0, 0.0);
        anchors[2].pose.at.x -= Inches(1.5);
        anchors[4].pose.heading = Degrees(200.0);
        let found = survey(&table(), &seen(truth, &anchors, random), SIZE, Some(truth.lens())).unwrap();
        let is_found = |anchor: &Anchor| found.anchors()[&anchor.id].at.distance(anchor.pose.at) < Inches(0.05);
        assert!(anchors[..8].iter().all(is_found), "{:?}", found.anchors());
        worst_range(truth, &found.cameras()[0].camera())
    });
    assert!(worst < 0.04, "{worst}");
}

#[test]
fn a_sheet_printed_small_is_noticed_and_a_refocus_is_absorbed() {
    let worst = mean_of(|truth, random| {
        let small: Vec<Anchor> =
            table().anchors().iter().map(|&anchor| Anchor { size: anchor.size * 0.94, ..anchor }).collect();
        let lens = truth.lens();
        let refocused =
            Lens::new(lens.size(), lens.focal().map(|focal| focal * 0.98), lens.centre(), lens.distortion());
        let found = survey(&table(), &seen(truth, &small, random), SIZE, Some(&refocused.unwrap())).unwrap();
        assert!((found.print().misprint().unwrap() - 0.94).abs() < 0.005);
        worst_range(truth, &found.cameras()[0].camera())
    });
    assert!(worst < 0.05, "{worst}");
}

#[test]
fn anchors_that_cannot_fix_a_camera_are_refused_by_name() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let tags = seen(&camera(random), table().anchors(), random);
    let refusal = |tags: &[Tag]| survey(&table(), tags, SIZE, None).unwrap_err();
    assert!(refusal(&tags[..2]).to_string().starts_with("only anchors 0 and 1 are in view"));
    assert_eq!(refusal(&[tags[0], tags[4], tags[1]]), SurveyError::AnchorsInLine);
    let renumbered =
        |ids: [u16; 8]| tags.iter().zip(ids).map(|(&tag, id)| Tag { id: TagId(id), ..tag }).collect::<Vec<_>>();
    assert_eq!(refusal(&renumbered([1, 0, 3, 2, 4, 7, 6, 5])), SurveyError::Mirrored);
    assert_eq!(refusal(&renumbered([5, 0, 4, 2, 6, 3, 7, 1])), SurveyError::Misplaced);
}

#[test]
fn four_clicked_corners_give_the_camera() {
    let size = TableSize::default();
    let truth = Camera::looking_at(Point::new(20.0, -15.0, 50.0), size.centre(), 1250.0, SIZE);
    let [a, b, c, d] = size.corners().map(|corner| truth.project(corner).unwrap());
    let found = Camera::from_corners([a, b, c, d], size, SIZE, None).unwrap();
    assert!(worst_range(&truth, &found) < 0.05 && found.position().distance(truth.position()).0 < 2.0);
    assert_eq!(Camera::from_corners([b, a, d, c], size, SIZE, None), Err(SurveyError::Mirrored));
    assert_eq!(Camera::from_corners([a, c, b, d], size, SIZE, None), Err(SurveyError::CornersCross));
    assert_eq!(Camera::from_corners([a; 4], size, SIZE, None), Err(SurveyError::CornersInLine));
}

#[test]
fn a_table_is_found_from_anchors_laid_anywhere() {
    for (calibrated, taped, limit) in [(true, false, 0.2), (true, true, 0.1), (false, true, 0.3)] {
        let worst = mean_of(|truth, random| {
            let mut anchors = laid_by_hand(random);
            anchors.iter_mut().zip([3, 7, 0, 5, 1, 6, 2, 4]).for_each(|(anchor, id)| anchor.id = TagId(id));
            anchors.iter_mut().for_each(|anchor| anchor.pose.heading = Degrees(random.random_range(0.0..360.0)));
            anchors.iter_mut().for_each(|anchor| anchor.size = anchor.size * if taped { 0.94 } else { 1.0 });
            let length = anchors[0].pose.at.distance(anchors[2].pose.at);
            let scale = if taped { Scale::Between(TagId(3), TagId(0), length) } else { Scale::AsPrinted };
            let (tags, lens) = (seen(truth, &anchors, random), calibrated.then(|| truth.lens()));
            let found = table().discover(&tags, SIZE, lens, scale).unwrap();
            assert!(
                (found.size().width.0 - 48.0).abs() < 1.2 && (found.size().depth.0 - 36.0).abs() < 1.2,
                "{:?}",
                found.size()
            );
            assert!(found.anchor(TagId(3)).unwrap().pose.at.distance(Point::new(2.5, 2.5, 0.0)) < Inches(1.0));
            assert!((found.tag_size(TagId(10)).unwrap().0 / 25.6 - anchors[0].size.0 / 80.0).abs() < 0.01);
            worst_range(truth, &survey(&found, &tags, SIZE, lens).unwrap().cameras()[0].camera())
        });
        assert!(worst < limit, "{worst}");
    }
}

#[test]
fn a_larger_table_or_a_smaller_picture_needs_larger_tags() {
    let (small, large) = (TableSize::default(), TableSize { width: Inches(96.0), depth: Inches(72.0) });
    let needed =
        |table, size| Camera::framing(table, size, Degrees(15.0)).tag_size_needed(table, Family::default()).unwrap().0;
    assert!((18.0..25.6).contains(&needed(small, SIZE)), "{}", needed(small, SIZE));
    assert!((needed(large, SIZE) / needed(small, SIZE) - 2.0).abs() < 0.05);
    assert!((needed(large, PictureSize::new(3840, 2160)) / needed(small, SIZE) - 1.0).abs() < 0.05);
    let camera = Camera::framing(small, SIZE, Degrees(15.0));
    let at_middle =
        [25.6, 15.0, 8.0].map(|side| camera.legibility(small.centre(), Millimetres(side), Family::default()));
    assert_eq!(at_middle, [Legibility::Good, Legibility::Marginal, Legibility::Hopeless]);
    assert_eq!(
        camera.legibility(Point::new(90.0, 0.0, 0.0), Millimetres(25.6), Family::default()),
        Legibility::OutOfView
    );
}

#[test]
fn a_lens_is_turned_the_way_that_its_camera_was() {
    for (quarters, by_hand) in [(1, false), (2, false), (3, false), (1, true), (3, true)] {
        let worst = mean_of(|upright, random| {
            let lens = upright.lens().turned(quarters);
            let truth =
                upright.nudged([0.0, 0.0, Degrees(90.0 * f64::from(quarters)).radians()], [0.0; 3]).with_lens(lens);
            let anchors = if by_hand { laid_by_hand(random) } else { table().anchors().to_vec() };
            let found = survey(&table(), &seen(&truth, &anchors, random), truth.size(), Some(upright.lens())).unwrap();
            assert_ne!(found.cameras()[0].lens_use(), LensUse::SetAside);
            worst_range(&truth, &found.cameras()[0].camera())
        });
        assert!(worst < if by_hand { 0.25 } else { 0.03 }, "{quarters} quarters: {worst}");
    }
}
