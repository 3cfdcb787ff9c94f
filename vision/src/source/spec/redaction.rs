//! Showing a stream's address without its secrets.
//!
//! Cameras take passwords before the host, in the path and in the query, so only the scheme and the host are shown.

use std::net::{IpAddr, SocketAddr};

/// Stands for what is left out of an address.
const ELLIPSIS: char = '…';

/// `typed` with nothing but its scheme, host and port, if it looks like an address, even a mistyped one.
///
/// ```
/// use brikscope_vision::redacted_address;
///
/// assert_eq!(redacted_address("rtsp://me:secret@127.0.0.1:554/live").unwrap(), "rtsp://127.0.0.1:554/…");
/// assert_eq!(redacted_address("photos/turn 3.jpg"), None);
/// ```
pub fn redacted_address(typed: &str) -> Option<String> {
    let typed = typed.trim();
    let (scheme, rest) = typed.split_at(scheme_length(typed));
    if scheme.is_empty() && !is_bare_address(rest) {
        return None;
    }
    Some(match host(rest) {
        Some(host) if host == rest.trim_end_matches('/') => typed.to_owned(),
        Some(host) => format!("{scheme}{host}/{ELLIPSIS}"),
        None => format!("{scheme}{ELLIPSIS}"),
    })
}

/// Whether part of an address has been left out, so that it leads nowhere.
pub(super) fn is_redacted(address: &str) -> bool {
    address.ends_with(ELLIPSIS)
}

/// The length of a leading `rtmp://`, or of a slip such as `http:/` or `http//`.
fn scheme_length(typed: &str) -> usize {
    let rest = typed.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    let word = typed[..typed.len() - rest.len()].to_ascii_lowercase();
    let after = rest.trim_start_matches([':', '/', '\\']);
    let separator = &rest[..rest.len() - after.len()];
    // One letter before the colon is a Windows drive.
    let is_any_scheme = word.len() > 1 && separator.starts_with(":/");
    let is_slip = super::SCHEMES.contains(&word.as_str()) && !["", "/", "\\"].contains(&separator);
    if is_any_scheme || is_slip { typed.len() - after.len() } else { 0 }
}

/// Whether text with no scheme has a part that an address has and a file's name seldom does.
fn is_bare_address(typed: &str) -> bool {
    let (first, path) = typed.split_once('/').unwrap_or((typed, ""));
    let is_drive = first.get(1..2) == Some(":");
    if is_drive || first.starts_with("camera:") || !first.starts_with(|c: char| c.is_alphanumeric() || c == '[') {
        return false;
    }
    let has_login = (first.contains(':') && typed.contains('@')) || (first.contains('@') && !path.is_empty());
    let has_port = first.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let has_parameters = typed.contains('=') && (typed.contains('?') || (first.contains('.') && path.contains('=')));
    has_login || has_port || has_parameters || first.parse::<IpAddr>().is_ok()
}

/// The host and port, unless they could be part of a password.
fn host(address: &str) -> Option<&str> {
    let (authority, rest) = address.split_at(address.find(['/', '?', '#']).unwrap_or(address.len()));
    let host = authority.rsplit('@').next()?;
    if host.parse::<SocketAddr>().is_ok() {
        return Some(host);
    }
    let (name, port) = host.split_once(':').unwrap_or((host, "0"));
    let is_name = !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || ".-_".contains(letter));
    // A later `@` may be the real end of a password that has a slash in it.
    let is_certain = !rest.contains('@') || name == "localhost" || name.parse::<IpAddr>().is_ok();
    (is_name && is_certain && port.parse::<u16>().is_ok()).then_some(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_scheme_and_the_host_are_shown() {
        for (typed, shown) in [
            ("http://127.0.0.1:8080/", "http://127.0.0.1:8080/"),
            ("rtsp://me:p@ss@127.0.0.1/live?token=1", "rtsp://127.0.0.1/…"),
            ("http://127.0.0.1:81/deny?user=me@home&pwd=SECRET", "http://127.0.0.1:81/…"),
            ("rtsp://localhost/user=admin_password=SECRET_channel=1", "rtsp://localhost/…"),
            ("http://localhost?pwd=SECRET", "http://localhost/…"),
            ("http://me:SECRET@[::1]:81", "http://[::1]:81/…"),
            ("http://me:12/SECRET@localhost/video", "http://…"),
            ("http://me:x@SEC.RET#@localhost/video", "http://…"),
            ("http://me:SECRET", "http://…"),
            ("rtmp://localhost/live/SECRET", "rtmp://localhost/…"),
            ("http:/me:SECRET@localhost/video", "http:/localhost/…"),
            ("HTTP//me:SEC RET@localhost", "HTTP//localhost/…"),
            ("me:SECRET@localhost:81/video", "localhost:81/…"),
            ("localhost/video?pwd=SECRET", "localhost/…"),
            ("127.0.0.1/SECRET/video", "127.0.0.1/…"),
        ] {
            assert_eq!(redacted_address(typed).as_deref(), Some(shown));
        }
    }

    #[test]
    fn files_and_webcams_are_no_addresses() {
        for typed in
            ["a.mp4", "19:30.mp4", "table@2x.png", r"C:\me@home\a.jpg", "/a?b=c", "http/a.jpg", "camera:0", "é"]
        {
            assert_eq!(redacted_address(typed), None, "{typed}");
        }
    }
}
