//! AprilTag 3, from the system's library.
#![allow(unsafe_code, reason = "calls a C library")]

use std::ffi::{c_int, c_void};

use calibration::{Pixel, Tag};
use tabletop::TagId;
use vision::Frame;

/// The first fields of `apriltag_detector_t`.
#[repr(C)]
struct Settings {
    threads: c_int,
    decimation: f32,
}

#[repr(C)]
struct Image {
    width: i32,
    height: i32,
    stride: i32,
    pixels: *const u8,
}

/// A `zarray_t` of pointers to detections.
#[repr(C)]
struct List {
    item_size: usize,
    length: c_int,
    capacity: c_int,
    items: *const *const Detection,
}

#[repr(C)]
struct Detection {
    family: *const c_void,
    id: c_int,
    hamming: c_int,
    margin: f32,
    homography: *const c_void,
    centre: [f64; 2],
    corners: [[f64; 2]; 4],
}

#[link(name = "apriltag")]
unsafe extern "C" {
    fn tag36h11_create() -> *mut c_void;
    fn apriltag_detector_create() -> *mut Settings;
    fn apriltag_detector_add_family_bits(detector: *mut Settings, family: *mut c_void, corrected: c_int);
    fn apriltag_detector_detect(detector: *mut Settings, image: *const Image) -> *mut List;
    fn apriltag_detections_destroy(detections: *mut List);
}

/// A tag36h11 detector on one thread, with no decimation. It lasts as long as the process.
pub(crate) fn detector() -> impl FnMut(&Frame) -> Vec<Tag> {
    // SAFETY: the library returns a valid detector, whose first fields are those of `Settings`.
    let detector = unsafe {
        let detector = apriltag_detector_create();
        apriltag_detector_add_family_bits(detector, tag36h11_create(), 2);
        (*detector).threads = 1;
        (*detector).decimation = 1.0;
        detector
    };
    move |frame| {
        let (width, height) = (frame.size().width as i32, frame.size().height as i32);
        let image = Image { width, height, stride: width, pixels: frame.luma().as_ptr() };
        // SAFETY: with blurring off the library only reads the image, and the list is read before it is freed.
        unsafe {
            let list = apriltag_detector_detect(detector, &image);
            let tags = (0..(*list).length as usize).map(|index| tag(&**(*list).items.add(index))).collect();
            apriltag_detections_destroy(list);
            tags
        }
    }
}

/// The library starts at the bottom left, runs the other way round, and puts pixel centres at halves.
fn tag(found: &Detection) -> Tag {
    let corners = [3, 2, 1, 0].map(|index| found.corners[index]).map(|[x, y]| Pixel::new(x - 0.5, y - 0.5));
    Tag { id: TagId(found.id as u16), corners }
}
