//! No close-up in a battle's folder says where it was taken.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use brikscope_media::{CLOSE_UPS, Request, add_close_up, remove_positions};
use exif::experimental::Writer;
use exif::{Context, Field, In, Rational, Tag, Value};
use image::{ImageFormat, Rgb, RgbImage};
use img_parts::jpeg::{JpegSegment, markers};
use img_parts::png::PngChunk;
use img_parts::riff::{RiffChunk, RiffContent};
use img_parts::{DynImage, ImageEXIF};
use vision::Frame;

use crate::skirmish::Skirmish;

const TAKEN: &str = "2026:03:14 18:01:00";
/// Seconds of latitude, whose bytes read as a word.
const SECONDS: &[u8; 4] = b"HOME";
const XMP: &[u8] = b"<rdf:RDF><rdf:Description exif:GPSLatitude='51,HOME'><photoshop:City>HOME</photoshop:City>\
                     <exif:DateTimeOriginal>2026-03-14T18:01:00+01:00</exif:DateTimeOriginal>\
                     </rdf:Description></rdf:RDF>";

fn field(tag: Tag, value: Value) -> Field {
    Field { tag, ifd_num: In::PRIMARY, value }
}

fn exif(has_position: bool, more: &[Field], strip: Option<&[u8]>) -> Vec<u8> {
    let mut fields = vec![
        field(Tag::DateTimeOriginal, Value::Ascii(vec![TAKEN.into()])),
        field(Tag::Orientation, Value::Short(vec![6])),
        field(Tag::Artist, Value::Ascii(vec!["Sam".into()])),
    ];
    if has_position {
        let latitude = [51, 30, u32::from_be_bytes(*SECONDS)].map(|num| Rational { num, denom: 1 });
        fields.push(field(Tag::GPSLatitude, Value::Rational(latitude.to_vec())));
    }
    let (mut writer, mut bytes) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().chain(more).for_each(|field| writer.push_field(field));
    let strips = Vec::from_iter(strip);
    if strip.is_some() {
        writer.set_strips(&strips, In::PRIMARY);
    }
    writer.write(&mut bytes, false).unwrap();
    bytes.into_inner()
}

fn photograph(format: ImageFormat, has_gps: bool, has_xmp: bool) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_fn(48, 32, |x, y| Rgb([x as u8 * 5, y as u8 * 7, 90])).write_to(&mut bytes, format).unwrap();
    let mut image = DynImage::from_bytes(bytes.into_inner().into()).unwrap().unwrap();
    let xmp = |prefix: &[u8]| [prefix, XMP].concat().into();
    match &mut image {
        _ if !has_xmp => {}
        DynImage::Jpeg(jpeg) => jpeg
            .segments_mut()
            .insert(1, JpegSegment::new_with_contents(markers::APP1, xmp(b"http://ns.adobe.com/xap/1.0/\0"))),
        DynImage::Png(png) => png.chunks_mut().insert(1, PngChunk::new(*b"iTXt", xmp(b"XML:com.adobe.xmp\0\0\0\0\0"))),
        DynImage::WebP(webp) => webp.chunks_mut().push(RiffChunk::new(*b"XMP ", RiffContent::Data(xmp(b"")))),
    }
    image.set_exif(Some(exif(has_gps, &[], None).into()));
    image.encoder().bytes().to_vec()
}

fn tiff() -> Vec<u8> {
    let short = |tag, value| field(tag, Value::Short(vec![value]));
    let more = [
        short(Tag::ImageWidth, 4),
        short(Tag::ImageLength, 2),
        short(Tag::BitsPerSample, 8),
        short(Tag::PhotometricInterpretation, 1),
        short(Tag::RowsPerStrip, 2),
        field(Tag(Context::Tiff, 700), Value::Byte(XMP.to_vec())),
    ];
    exif(true, &more, Some(&[0, 30, 60, 90, 120, 150, 180, 210]))
}

/// A position in each place where phones and editors put one.
fn telltales() -> Vec<(String, Vec<u8>)> {
    let mut files = vec![("scan.tif".to_owned(), tiff())];
    for format in [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP] {
        let extension = format.extensions_str()[0];
        files.push((format!("gps.{extension}"), photograph(format, true, false)));
        files.push((format!("xmp.{extension}"), photograph(format, false, true)));
    }
    let plain = photograph(ImageFormat::Jpeg, false, false);
    files.push(("motion.jpg".to_owned(), [&plain[..], b"\0\0\0\x18ftypmp42\0\0\0\x14\xa9xyz+51.HOME"].concat()));
    files.push(("pair.jpg".to_owned(), [plain, photograph(ImageFormat::Jpeg, true, false)].concat()));
    files
}

fn has(bytes: &[u8], word: &[u8]) -> bool {
    bytes.windows(word.len()).any(|window| window == word)
}

#[track_caller]
fn assert_same_but_for_the_position(path: &Path, original: &[u8]) {
    let bytes = fs::read(path).unwrap();
    assert!(has(original, SECONDS) && !has(&bytes, SECONDS), "{path:?}");
    let (was, is) = (Frame::decode("", original).unwrap(), Frame::read(path).unwrap());
    assert!(was.size().height > was.size().width && was.rgba() == is.rgba(), "{path:?}");
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(bytes)).unwrap();
    assert!(exif.fields().all(|field| field.tag.context() != Context::Gps), "{path:?}");
    let taken = exif.get_field(Tag::DateTimeOriginal, In::PRIMARY).unwrap();
    assert_eq!(taken.display_value().to_string(), "2026-03-14 18:01:00", "{path:?}");
}

#[test]
fn an_added_close_up_keeps_only_its_picture_time_and_rotation() {
    let skirmish = Skirmish::new();
    for (name, original) in telltales() {
        fs::write(skirmish.path(&name), &original).unwrap();
        let copy = add_close_up(skirmish.battle.folder(), &skirmish.path(&name)).unwrap();
        assert_same_but_for_the_position(&copy, &original);
        assert!(!has(&fs::read(&copy).unwrap(), b"Sam"), "{name}");
        assert_eq!(fs::read(skirmish.path(&name)).unwrap(), original);
        assert_eq!(add_close_up(skirmish.battle.folder(), &skirmish.path(&name)).unwrap(), copy);
    }
    RgbImage::new(8, 8).save(skirmish.path("gps.png")).unwrap();
    assert!(add_close_up(skirmish.battle.folder(), &skirmish.path("gps.png")).unwrap().ends_with("gps-2.png"));
    fs::write(skirmish.path("notes.jpg"), "not a picture").unwrap();
    assert!(add_close_up(skirmish.battle.folder(), &skirmish.path("notes.jpg")).unwrap_err().is_input());
}

#[test]
fn an_export_removes_positions_from_pictures_that_were_copied_in_and_says_so() {
    let skirmish = Skirmish::new();
    let folder = skirmish.battle.folder().join(CLOSE_UPS);
    fs::create_dir_all(&folder).unwrap();
    telltales().into_iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    let harmless = photograph(ImageFormat::Jpeg, false, false);
    fs::write(folder.join("harmless.jpg"), &harmless).unwrap();

    let notes = skirmish.export(&Request { report: Some(skirmish.path("report")), ..Request::default() }).notes;
    assert!(matches!(&notes[..], [note] if note.contains("gps.jpg and 8 more")), "{notes:?}");
    telltales().into_iter().for_each(|(name, bytes)| assert_same_but_for_the_position(&folder.join(name), &bytes));
    assert_eq!(fs::read(folder.join("harmless.jpg")).unwrap(), harmless);
    assert_eq!(remove_positions(skirmish.battle.folder()), [""; 0]);
}

#[test]
fn a_time_that_is_only_in_xmp_is_kept() {
    let skirmish = Skirmish::new();
    let mut edited = DynImage::from_bytes(photograph(ImageFormat::Jpeg, false, true).into()).unwrap().unwrap();
    edited.set_exif(None);
    fs::write(skirmish.path("edited.jpg"), edited.encoder().bytes()).unwrap();
    let copy = add_close_up(skirmish.battle.folder(), &skirmish.path("edited.jpg")).unwrap();
    assert_eq!(vision::ExifTime::read(&copy).unwrap().local.to_string(), "2026-03-14T18:01:00");
}

#[cfg(unix)]
#[test]
fn files_that_cannot_be_shown_lose_their_position_too_and_links_are_not_followed() {
    let skirmish = Skirmish::new();
    let (folder, gps) = (skirmish.battle.folder().join(CLOSE_UPS), photograph(ImageFormat::Jpeg, true, false));
    fs::create_dir_all(folder.join("phone")).unwrap();
    let heic = [b"\0\0\0\x18ftypheic....Exif\0\0", &exif(true, &[], None)[..], b"pixels"].concat();
    fs::write(folder.join("phone/1.heic"), &heic).unwrap();
    fs::write(folder.join("phone/1.MOV"), "a video").unwrap();
    fs::write(folder.join("cut.jpg"), &gps[..gps.len() / 2]).unwrap();
    fs::write(skirmish.path("own.jpg"), &gps).unwrap();
    std::os::unix::fs::symlink(skirmish.path("own.jpg"), folder.join("link.jpg")).unwrap();

    let notes = remove_positions(skirmish.battle.folder());
    assert!(notes[0].contains("1.MOV may say where") && notes[1].contains("cut.jpg and 1 more"), "{notes:?}");
    let cleared = fs::read(folder.join("phone/1.heic")).unwrap();
    assert!(cleared.len() == heic.len() && has(&cleared, TAKEN.as_bytes()) && !has(&cleared, SECONDS));
    assert!(!has(&fs::read(folder.join("cut.jpg")).unwrap(), SECONDS));
    assert_eq!(fs::read(skirmish.path("own.jpg")).unwrap(), gps);
}
