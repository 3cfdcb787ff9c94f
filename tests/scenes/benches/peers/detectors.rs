//! The general detectors, each on one thread and behind one interface.

use calibration::{Family, Pixel, Tag};
use opencv::core::{Mat, Point2f, Vector};
#[cfg(not(contrib_aruco))]
use opencv::prelude::*;
use tabletop::TagId;
use vision::Frame;

type Detect = dyn FnMut(&Frame) -> Vec<Tag>;

pub(crate) struct Detector {
    pub(crate) name: &'static str,
    pub(crate) detect: Box<Detect>,
}

/// The three peers, AprilTag first.
pub(crate) fn peers() -> Vec<Detector> {
    vec![
        Detector { name: "AprilTag 3", detect: Box::new(crate::apriltag::detector()) },
        Detector { name: "OpenCV ArUco", detect: Box::new(aruco) },
        Detector { name: "locus-core", detect: Box::new(locus()) },
    ]
}

pub(crate) fn ours() -> Detector {
    Detector { name: "brikscope detect", detect: Box::new(|frame| vision::detect(frame, Family::Tag36h11)) }
}

/// Default settings. OpenCV holds the tags upside down.
fn aruco(frame: &Frame) -> Vec<Tag> {
    const APRILTAG_36H11: i32 = 20;
    let picture =
        Mat::new_rows_cols_with_data(frame.size().height as i32, frame.size().width as i32, frame.luma()).unwrap();
    let (mut corners, mut ids) = (Vector::<Vector<Point2f>>::new(), Vector::<i32>::new());
    #[cfg(contrib_aruco)]
    {
        let dictionary = opencv::aruco::get_predefined_dictionary_i32(APRILTAG_36H11).unwrap();
        opencv::aruco::detect_markers_def(&picture, &dictionary, &mut corners, &mut ids).unwrap();
    }
    #[cfg(not(contrib_aruco))]
    {
        let mut detector = opencv::objdetect::ArucoDetector::new_def().unwrap();
        detector.set_dictionary(&opencv::objdetect::get_predefined_dictionary_i32(APRILTAG_36H11).unwrap()).unwrap();
        detector.detect_markers_def(&picture, &mut corners, &mut ids).unwrap();
    }
    let tag = |(id, corners): (i32, Vector<Point2f>)| Tag {
        id: TagId(id as u16),
        corners: [2, 3, 0, 1].map(|index| corners.get(index).unwrap()).map(|at| Pixel::new(at.x.into(), at.y.into())),
    };
    ids.into_iter().zip(corners).map(tag).collect()
}

/// The standard profile. It holds the tags as OpenCV does, and puts pixel centres at halves.
fn locus() -> impl FnMut(&Frame) -> Vec<Tag> {
    let mut detector = locus_core::Detector::builder().with_family(locus_core::TagFamily::AprilTag36h11).build();
    move |frame| {
        let (width, height) = (frame.size().width as usize, frame.size().height as usize);
        let picture = locus_core::ImageView::new(frame.luma(), width, height, width).unwrap();
        let found = detector.detect(&picture, None, None, false).unwrap();
        let tags = found.ids.iter().zip(found.corners).map(|(&id, corners)| Tag {
            id: TagId(id as u16),
            corners: [2, 3, 0, 1].map(|i| Pixel::new(f64::from(corners[i].x) - 0.5, f64::from(corners[i].y) - 0.5)),
        });
        tags.collect()
    }
}
