//! Bytes to text, whichever editor saved them.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const NOT_TEXT: &str = "this is not a plain text file; save it as plain text (UTF-8)";

/// Decodes UTF-8, UTF-16 with or without its mark, or else Windows-1252. The error is a message.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    let encoding = Encoding::for_bom(bytes).map_or_else(|| guess(bytes), |(encoding, _)| encoding);
    let (text, _, malformed) = encoding.decode(bytes);
    if text.starts_with("{\\rtf") {
        return Err("this is rich text; save it as plain text (in TextEdit: Format > Make Plain Text)");
    }
    if malformed || text.trim_end_matches('\0').contains('\0') { Err(NOT_TEXT) } else { Ok(text) }
}

/// Our formats are mostly ASCII, which in UTF-16 makes every other byte zero.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let is_wide = |high: usize, low: usize| high > 4 * low && 8 * high > bytes.len();
    match (zeros(0), zeros(1)) {
        (even, odd) if is_wide(odd, even) => UTF_16LE,
        (even, odd) if is_wide(even, odd) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
