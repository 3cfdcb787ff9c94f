//! The one thing about an MP4 that ffmpeg cannot be told: it always switches a lone subtitle track on.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

/// Leaves the subtitles for the viewer to choose, since the captions are in the picture already.
pub(super) fn switch_subtitles_off(path: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let whole = 0..file.metadata()?.len();
    for track in find(&mut file, whole, &[b"moov", b"trak"])? {
        let Some(handler) = find(&mut file, track.clone(), &[b"mdia", b"hdlr"])?.pop() else { continue };
        if &read::<4>(&mut file, handler.start + 8)? == b"sbtl"
            && let Some(header) = find(&mut file, track, &[b"tkhd"])?.pop()
        {
            // The last bit of its flags says that a track is enabled.
            let [flags] = read(&mut file, header.start + 3)?;
            file.seek(SeekFrom::Start(header.start + 3))?;
            file.write_all(&[flags & !1])?;
        }
    }
    Ok(())
}

/// The contents of each box at the end of `path`. The search stops at a box of over 4 GB, which comes after them all.
fn find(file: &mut File, within: Range<u64>, path: &[&[u8; 4]]) -> io::Result<Vec<Range<u64>>> {
    let Some((&kind, rest)) = path.split_first() else { return Ok(vec![within]) };
    let (mut start, mut found) = (within.start, Vec::new());
    while start + 8 <= within.end {
        let size = u64::from(u32::from_be_bytes(read(file, start)?));
        if size < 8 {
            break;
        }
        if read(file, start + 4)? == *kind {
            found.extend(find(file, start + 8..start + size, rest)?);
        }
        start += size;
    }
    Ok(found)
}

fn read<const N: usize>(file: &mut File, at: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(at))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
