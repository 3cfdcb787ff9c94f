use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use brikscope_vision::{Feed, FeedState, Frame, SourceError, SourceSpec};
use serde_json::{Map, Value};
use tempfile::TempDir;

use crate::servers::jpeg;
use crate::support::{PATIENCE, assert_card, card, eventually, frames};

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn awkward_real_files_come_out_upright_and_in_full_range() {
    let photos = env::var_os("BRIKSCOPE_PHOTOS").expect("BRIKSCOPE_PHOTOS is not set");
    let folder = PathBuf::from(photos).join("formats");
    let cases: Map<String, Value> = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!cases.is_empty());
    for (name, expected) in cases {
        let frames = frames(&folder.join(&name)).unwrap_or_else(|error| panic!("{error}"));
        let size = frames[0].size();
        assert_eq!((size.width.into(), size.height.into()), (expected["width"].clone(), expected["height"].clone()));
        assert_eq!(frames.len() as u64, expected["frames"].as_u64().unwrap_or(1), "{name}");
        let greys: [[f64; 4]; 4] = serde_json::from_value(expected["grey_4x4"].clone()).unwrap();
        let errors = mean_greys(&frames[0]).into_iter().zip(greys.concat()).map(|(a, b)| (a - b).abs());
        let worst = errors.fold(0.0, f64::max);
        assert!(worst <= 3.0, "{name} is {worst} levels out");
    }
}

fn mean_greys(frame: &Frame) -> [f64; 16] {
    let (width, height) = (frame.size().width as usize, frame.size().height as usize);
    let mut cells = [(0.0, 0.0); 16];
    for (index, &luma) in frame.luma().iter().enumerate() {
        let (sum, count) = &mut cells[index / width * 4 / height * 4 + index % width * 4 / width];
        *sum += f64::from(luma);
        *count += 1.0;
    }
    cells.map(|(sum, count)| sum / count)
}

#[test]
fn pictures_are_read_whatever_they_are_called() {
    let folder = TempDir::new().unwrap();
    for name in ["Ход 3 (копия).JPG", "really a jpeg.png", "no extension", "converted.HEIC"] {
        fs::write(folder.path().join(name), jpeg(&card(64, 48))).unwrap();
        assert_card(&frames(&folder.path().join(name)).unwrap()[0]);
    }
    for name in ["a.png", "a.bmp", "a.tiff", "a.webp", "a.gif"] {
        card(64, 48).save(folder.path().join(name)).unwrap();
        assert_card(&Frame::read(&folder.path().join(name)).unwrap());
    }
}

#[test]
fn a_folder_runs_in_natural_order_past_stray_files() {
    let folder = TempDir::new().unwrap();
    assert!(matches!(frames(folder.path()), Err(SourceError::EmptyFolder { .. })));
    for (name, width) in [("IMG_10.JPG", 40), ("img_9.jpeg", 32), ("IMG_2 (1).jpg", 24), ("IMG_2.jpg", 16)] {
        fs::write(folder.path().join(name), jpeg(&card(width, 8))).unwrap();
    }
    for stray in ["Thumbs.db", ".DS_Store", "._IMG_2.jpg", "notes.txt", "IMG_2.AAE"] {
        fs::write(folder.path().join(stray), "not a picture").unwrap();
    }
    fs::create_dir(folder.path().join("old.jpg")).unwrap();
    let seen: Vec<_> = frames(folder.path()).unwrap().iter().map(|it| (it.time().as_secs(), it.size().width)).collect();
    assert_eq!(seen, [(0, 16), (1, 24), (2, 32), (3, 40)]);
}

#[test]
fn bad_pictures_are_refused_by_name_with_a_remedy() {
    let folder = TempDir::new().unwrap();
    let whole = jpeg(&card(320, 240));
    let mut huge = jpeg(&card(8, 8));
    let header = huge.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    huge[header + 5..header + 9].copy_from_slice(&[0x3a, 0x98, 0x3a, 0x98]);
    let cases: [(&str, &[u8], &str); 5] = [
        ("empty.jpg", b"", "save it as JPEG"),
        ("page.png", b"<html>Not found</html>", "save it as JPEG"),
        ("half.jpg", &whole[..whole.len() / 2], "ends before the picture does"),
        ("IMG_1.HEIC", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "Most Compatible"),
        ("huge.jpg", &huge, "15000 x 15000"),
    ];
    for (name, bytes, words) in cases {
        fs::write(folder.path().join(name), bytes).unwrap();
        let error = frames(&folder.path().join(name)).unwrap_err();
        assert!(error.is_input() && error.to_string().contains(name) && error.to_string().contains(words), "{error}");
    }
    assert!(frames(&folder.path().join("gone.mp4")).unwrap_err().to_string().contains("no such file"));
}

#[test]
fn a_frame_of_odd_size_mirrors_and_encodes() {
    let frame = Frame::from_rgba(card(65, 49), Duration::ZERO);
    let planes = frame.i420();
    assert_eq!((planes.len(), planes[0], planes[63], planes[64]), (64 * 48 * 3 / 2, 16, 235, 16));
    assert_eq!((frame.mirrored().luma()[0], frame.mirrored().rgba().get_pixel(0, 0).0), (255, [255; 4]));
    assert_card(&frame.mirrored().mirrored());
    assert!(Frame::from_rgba(card(0, 0), Duration::ZERO).mirrored().i420().is_empty());
}

#[test]
fn a_feed_of_one_picture_delivers_it_once_and_rests() {
    let folder = TempDir::new().unwrap();
    card(64, 48).save(folder.path().join("table.png")).unwrap();
    let feed = Feed::start(SourceSpec::File(folder.path().join("table.png")));
    assert_card(&feed.next(PATIENCE).unwrap());
    eventually(|| feed.status().state == FeedState::Ended);
    assert!(feed.next(Duration::ZERO).is_none());
    assert_card(&feed.latest().unwrap());

    let feed = Feed::start(SourceSpec::File(folder.path().join("gone.png")));
    eventually(|| matches!(feed.status().state, FeedState::Failed(reason) if reason.contains("gone.png")));
}

/// A JPEG `width` pixels wide whose EXIF data has a time, a fraction of a second and a zone, as far as `stated` goes.
fn photograph(width: u32, stated: &[&str]) -> Vec<u8> {
    let tags = [exif::Tag::DateTimeOriginal, exif::Tag::SubSecTimeOriginal, exif::Tag::OffsetTimeOriginal];
    let field = |(tag, text): (exif::Tag, &&str)| exif::Field {
        tag,
        ifd_num: exif::In::PRIMARY,
        value: exif::Value::Ascii(vec![text.as_bytes().to_vec()]),
    };
    let (fields, plain) = (tags.into_iter().zip(stated).map(field).collect::<Vec<_>>(), jpeg(&card(width, 8)));
    if fields.is_empty() {
        return plain;
    }
    let (mut writer, mut tiff) = (exif::experimental::Writer::new(), std::io::Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut tiff, false).unwrap();
    let length = (tiff.get_ref().len() as u16 + 8).to_be_bytes();
    [&plain[..2], b"\xff\xe1", &length, b"Exif\0\0", tiff.get_ref(), &plain[2..]].concat()
}

#[test]
fn photographs_go_by_when_they_were_taken() {
    let in_order_taken: [&[(&str, &[&str])]; 4] = [
        &[("IMG_9998", &["2026:10:25 19:00:00"]), ("IMG_9999", &[]), ("IMG_0001", &["2026:10:25 19:10:00"])],
        &[("b", &["2026:10:25 19:00:00", "09"]), ("a", &["2026:10:25 19:00:00", "5"])],
        &[("b", &["2026:10:25 02:50:00", "0", "+02:00"]), ("a", &["2026:10:25 02:10:00", "0", "+01:00"])],
        &[("2", &["2026:10:25 19:00:00"]), ("10", &["2026:10:25 19:00:00"]), ("11", &["0000:00:00 00:00:00"])],
    ];
    for photographs in in_order_taken {
        let folder = TempDir::new().unwrap();
        for ((name, stated), width) in photographs.iter().zip(8..) {
            fs::write(folder.path().join(format!("{name}.jpg")), photograph(width, stated)).unwrap();
        }
        let widths: Vec<u32> = frames(folder.path()).unwrap().iter().map(|frame| frame.size().width).collect();
        assert_eq!(widths, (8..).take(photographs.len()).collect::<Vec<_>>(), "{photographs:?}");
    }
}
