//! Where a camera app's front page may lead to its pictures.

use oxiri::{Iri, IriRef};

use crate::source::local_network::{host, parts};

/// Where the common apps keep their streams, and then their snapshots.
const USUAL_PATHS: [&str; 8] =
    ["/video", "/videofeed", "/live", "/stream", "/mjpegfeed", "/?action=stream", "/shot.jpg", "/snapshot.jpg"];
/// The names of things that only show pictures. Other links may switch on the torch or start a recording.
const HARMLESS_NAMES: [&str; 9] =
    ["video", "videofeed", "video_feed", "live", "stream", "mjpeg", "mjpg", "shot", "snapshot"];
/// The most of a page's own links that are tried.
const MOST_LINKS: usize = 12;

/// The addresses to try, in order: what the page shows or names, and then the usual ones. All are on the page's host.
///
/// The page is searched as plain text, since many apps name their stream only in a script.
pub(super) fn leads(page: &str, text: &str) -> Vec<String> {
    let text = text.replace("&amp;", "&");
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || "\"'`<>()".contains(c)).filter(|word| !word.is_empty()).collect();
    let shown = words.iter().zip(words.iter().skip(1)).filter_map(|(word, next)| match word.split_once('=') {
        Some((name, "")) if name.eq_ignore_ascii_case("src") => Some(*next),
        Some((name, link)) if name.eq_ignore_ascii_case("src") => Some(link),
        _ => None,
    });
    let shown = shown.filter(|link| !["js", "css", "svg", "png", "gif", "ico"].contains(&name_and_extension(link).1));
    let named = words.iter().copied().filter(|word| word.contains(['/', '.']) && is_harmless(word));
    let (base, mut leads) = (Iri::parse_unchecked(page), Vec::new());
    for link in shown.chain(named).take(MOST_LINKS).chain(USUAL_PATHS) {
        let Some(address) = IriRef::parse(link).ok().and_then(|link| base.resolve(&link).ok()) else { continue };
        let address = address.into_inner();
        if (parts(&address).0, host(&address)) == (parts(page).0, host(page)) && !leads.contains(&address) {
            leads.push(address);
        }
    }
    leads
}

fn is_harmless(link: &str) -> bool {
    let (name, extension) = name_and_extension(link);
    ["mjpg", "mjpeg"].contains(&extension)
        || (HARMLESS_NAMES.contains(&name) && ["", "jpg", "cgi"].contains(&extension))
}

fn name_and_extension(link: &str) -> (&str, &str) {
    let file = link.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    file.rsplit_once('.').unwrap_or((file, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pages_pictures_are_followed_and_its_switches_and_other_hosts_are_not() {
        let page = r#"<script src="app.js"></script><IMG SRC=cam/1?a=1&amp;b=2><a href="/startvideo">Record</a>
            <img src='http://camera.example/video'><a href="/torch/on">Torch</a>
            <script>view.src = "http://127.0.0.1:81/stream"; load('../front.mjpg')</script>"#;
        let leads = leads("http://127.0.0.1/ui/index.html", page);
        let own = ["http://127.0.0.1/ui/cam/1?a=1&b=2", "http://127.0.0.1:81/stream", "http://127.0.0.1/front.mjpg"];
        assert_eq!(leads[..3], own);
        assert_eq!(leads[3..], USUAL_PATHS.map(|path| format!("http://127.0.0.1{path}")));
    }
}
