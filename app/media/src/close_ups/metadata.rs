//! Takes a JPEG, PNG or WebP apart and puts it together again without its metadata. The picture is not decoded.

use std::io::Cursor;

use exif::experimental::Writer;
use exif::{Field, In, Tag, Value};
use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::png::{Png, PngChunk};
use img_parts::riff::{RiffChunk, RiffContent};
use img_parts::webp::WebP;
use img_parts::{Bytes, DynImage, ImageEXIF};
use jiff::civil::DateTime;
use memchr::memmem;

use super::position;

const TIME_TAGS: [Tag; 9] = [
    Tag::DateTimeOriginal,
    Tag::SubSecTimeOriginal,
    Tag::OffsetTimeOriginal,
    Tag::DateTimeDigitized,
    Tag::SubSecTimeDigitized,
    Tag::OffsetTimeDigitized,
    Tag::DateTime,
    Tag::SubSecTime,
    Tag::OffsetTime,
];
/// The chunks that say what a picture's pixels are, and how their colours are meant.
const PNG_PICTURE: [&[u8; 4]; 15] = [
    b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"sBIT", b"pHYs",
    b"acTL", b"fcTL", b"fdAT",
];
const WEBP_PICTURE: [&[u8; 4]; 7] = [b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", b"ANIM", b"ANMF"];
/// The bit of a VP8X chunk's first byte that announces XMP.
const WEBP_HAS_XMP: u8 = 0x04;

/// A picture file with nothing in it but the picture, its time and its rotation.
pub(super) struct Stripped {
    pub(super) bytes: Vec<u8>,
    pub(super) extension: &'static str,
    /// Whether what was left out said where it was taken, or was in a form that may hide that.
    pub(super) had_position: bool,
}

impl Stripped {
    /// None for a file of another kind, or a damaged one.
    pub(super) fn of(file: &[u8]) -> Option<Self> {
        // A phone appends further pictures or a video to a JPEG, each with a position of its own.
        let (own, appended) = file.split_at(vision::complete_jpeg(file).map_or(file.len(), <[u8]>::len));
        let mut image = DynImage::from_bytes(Bytes::copy_from_slice(own)).ok()??;
        let kept = exif_with(&image.exif().unwrap_or_default(), &[Tag::Orientation], own);
        let (extension, had_position) = match &mut image {
            DynImage::Jpeg(jpeg) => ("jpg", strip_jpeg(jpeg)),
            DynImage::Png(png) => ("png", strip_png(png)),
            DynImage::WebP(webp) => ("webp", strip_webp(webp)),
        };
        image.set_exif(kept);
        let had_position = had_position || position::is_in(appended);
        Some(Self { bytes: image.encoder().bytes().to_vec(), extension, had_position })
    }
}

/// An upright `png` with the time of the `original`, which may be a file of any kind.
pub(super) fn dated_like(png: Vec<u8>, original: &[u8]) -> Vec<u8> {
    let dated = || {
        let exif = exif::Reader::new().read_from_container(&mut Cursor::new(original)).ok()?;
        let mut png = Png::from_bytes(Bytes::copy_from_slice(&png)).ok()?;
        png.set_exif(exif_with(exif.buf(), &[], original));
        Some(png.encoder().bytes().to_vec())
    };
    dated().unwrap_or(png)
}

/// EXIF data with only the times and the `other` tags of the `exif` in a `file`. None if it has none of them.
fn exif_with(exif: &[u8], other: &[Tag], file: &[u8]) -> Option<Bytes> {
    // Cameras write faulty fields that have nothing to do with these.
    let read = exif::Reader::new().continue_on_error(true).read_raw(exif.to_vec());
    let exif = read.or_else(|error| error.distill_partial_result(drop)).ok();
    let field = |&tag: &Tag| exif.as_ref()?.get_field(tag, In::PRIMARY).cloned();
    let mut fields: Vec<Field> = TIME_TAGS.iter().chain(other).filter_map(field).collect();
    if field(&Tag::DateTimeOriginal).is_none() {
        fields.extend(xmp_time(file));
    }
    let (mut writer, mut bytes) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut bytes, false).ok()?;
    Some(bytes.into_inner().into())
}

/// When a picture was taken, for one from an editor that keeps that in XMP alone.
fn xmp_time(file: &[u8]) -> Option<Field> {
    let names: [&[u8]; 3] = [b"exif:DateTimeOriginal", b"photoshop:DateCreated", b"xmp:CreateDate"];
    let value = names.into_iter().find_map(|name| position::value_after(file, memmem::find(file, name)?))?;
    let time: DateTime = str::from_utf8(&file[value]).ok()?.trim_end_matches('Z').parse().ok()?;
    let value = Value::Ascii(vec![time.strftime("%Y:%m:%d %H:%M:%S").to_string().into()]);
    Some(Field { tag: Tag::DateTimeOriginal, ifd_num: In::PRIMARY, value })
}

/// Like the other two, this returns whether a position may have gone.
fn strip_jpeg(jpeg: &mut Jpeg) -> bool {
    let is_metadata = |segment: &mut JpegSegment| match segment.marker() {
        markers::APP0 => !segment.contents().starts_with(b"JFIF\0"),
        markers::APP2 => !segment.contents().starts_with(b"ICC_PROFILE\0"),
        markers::APP14 => !segment.contents().starts_with(b"Adobe"),
        marker => (markers::APP0..=markers::APP15).contains(&marker) || marker == markers::COM,
    };
    let removed: Vec<JpegSegment> = jpeg.segments_mut().extract_if(.., is_metadata).collect();
    removed.iter().any(|segment| position::is_in(segment.contents()))
}

fn strip_png(png: &mut Png) -> bool {
    let removed: Vec<PngChunk> =
        png.chunks_mut().extract_if(.., |chunk| !PNG_PICTURE.contains(&&chunk.kind())).collect();
    removed.iter().any(|chunk| is_encoded_text(chunk) || position::is_in(chunk.contents()))
}

/// Whether a chunk is text that cannot be searched: compressed, or EXIF data in hexadecimal as ImageMagick writes it.
fn is_encoded_text(chunk: &PngChunk) -> bool {
    let after_keyword = chunk.contents().iter().skip_while(|&&byte| byte != 0).nth(1);
    &chunk.kind() == b"zTXt"
        || (&chunk.kind() == b"iTXt" && after_keyword == Some(&1))
        || chunk.contents().starts_with(b"Raw profile type")
}

fn strip_webp(webp: &mut WebP) -> bool {
    for header in webp.chunks_mut().iter_mut().filter(|chunk| &chunk.id() == b"VP8X") {
        if let RiffContent::Data(data) = header.content_mut()
            && let [flags, rest @ ..] = &data[..]
        {
            *data = [&[flags & !WEBP_HAS_XMP], rest].concat().into();
        }
    }
    let removed: Vec<RiffChunk> =
        webp.chunks_mut().extract_if(.., |chunk| !WEBP_PICTURE.contains(&&chunk.id())).collect();
    removed.iter().filter_map(|chunk| chunk.content().data()).any(|data| position::is_in(data))
}
