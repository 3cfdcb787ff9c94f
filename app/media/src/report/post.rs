//! The report as posts for a forum, Discord or Reddit, each within that place's limits.

use strum::{Display, EnumString, VariantArray};

use super::{Addresses, Block, Illustration, Report, markdown};

/// Where a report is posted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Place {
    /// In BBCode, with phpBB's default limits.
    #[default]
    Forum,
    /// As messages, with the pictures under each.
    Discord,
    /// In Markdown, with links to the pictures.
    Reddit,
}

/// One post of a report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Post {
    /// What to paste.
    pub text: String,
    /// The names of the pictures that belong in it.
    pub pictures: Vec<String>,
}

/// A message on Discord takes so many attachments, and shows previews of so many links.
const MOST_DISCORD_PICTURES: [usize; 2] = [10, 5];

/// What is never split.
struct Part<'a> {
    text: String,
    role: Role<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role<'a> {
    Heading,
    Paragraph,
    Row,
    Picture(&'a str),
}

impl Place {
    /// The most that a post may have, in UTF-16 units, which is the strictest way that any of them counts.
    pub fn most_characters(self) -> usize {
        match self {
            Self::Forum => 60_000,
            Self::Discord => 2_000,
            Self::Reddit => 40_000,
        }
    }

    pub(super) fn file_name(self, index: usize) -> String {
        let number = if index == 0 { String::new() } else { format!(".{}", index + 1) };
        match self {
            Self::Forum => format!("report.bbcode{number}.txt"),
            Self::Discord => format!("report.discord{number}.txt"),
            Self::Reddit => format!("report.reddit{number}.txt"),
        }
    }

    /// `text` with nothing in it that is markup there, or that calls anyone.
    fn escaped(self, text: &str) -> String {
        match self {
            // BBCode has no escape that all forums share, but none reads a tag with a zero-width space in it.
            Self::Forum => text.replace('[', "[\u{200b}").replace('<', "<\u{200b}"),
            Self::Reddit => markdown::escaped(text).replace("u/", "u\\/"),
            Self::Discord => {
                let swaps = [("&lt;", "\\<"), ("&gt;", "\\>"), ("&amp;", "&"), ("\\@", "@\u{200b}")];
                swaps.into_iter().fold(markdown::escaped(text), |text, (from, to)| text.replace(from, to))
            }
        }
    }

    /// `level` 0 is the title.
    fn heading(self, level: usize, text: &str) -> String {
        match (self, [200, 150].get(level)) {
            (Self::Forum, Some(size)) => format!("[size={size}][b]{}[/b][/size]", self.escaped(text)),
            (Self::Forum, None) => format!("[b]{}[/b]", self.escaped(text)),
            _ => format!("{} {}", "#".repeat(level + 1), self.escaped(text)),
        }
    }

    fn picture(self, picture: &Illustration, address: Option<&str>) -> String {
        let caption = self.escaped(&picture.caption);
        match (self, address) {
            (Self::Forum, Some(address)) => format!("[img]{address}[/img]\n[i]{caption}[/i]"),
            (Self::Forum, None) => format!("[i]Picture {caption}[/i]"),
            (Self::Reddit, Some(address)) => format!("[Picture {caption}]({address})"),
            (Self::Discord, Some(address)) => format!("*Picture {caption}* {address}"),
            (_, None) => format!("*Picture {caption}*"),
        }
    }

    /// `text` as `dress` makes it, in halves if that is too long for a post.
    fn parts<'a>(self, text: &str, role: Role<'a>, dress: &dyn Fn(&str) -> String) -> Vec<Part<'a>> {
        let dressed = dress(text);
        // One character is left for the line's end.
        if length(&dressed) < self.most_characters() {
            return Vec::from_iter((!text.is_empty()).then_some(Part { text: dressed, role }));
        }
        let middle = text.floor_char_boundary(text.len() / 2);
        let breaks = [". ", " "].into_iter().filter_map(|gap| text[..middle].rfind(gap).map(|at| at + gap.len()));
        let (start, end) = text.split_at(breaks.into_iter().find(|&at| at > middle / 2).unwrap_or(middle));
        [start.trim_end(), end].into_iter().flat_map(|half| self.parts(half, role, dress)).collect()
    }

    fn block<'a>(self, block: &'a Block, addresses: &Addresses) -> Vec<Part<'a>> {
        match block {
            Block::Section(title) => self.parts(title, Role::Heading, &|text| self.heading(1, text)),
            Block::Subsection(title) => self.parts(&title.text, Role::Heading, &|text| self.heading(2, text)),
            Block::Paragraph(line) => self.parts(&line.text, Role::Paragraph, &|text| self.escaped(text)),
            // Few forums have tables, and Discord has none.
            Block::Table { head, rows } => {
                let bullet = if self == Self::Forum { "•" } else { "-" };
                let row = |row: &Vec<super::Line>| {
                    let rest = head.iter().zip(row).skip(1).map(|(title, cell)| format!("{title}: {}", cell.text));
                    let cells: Vec<String> =
                        row.first().map(|cell| cell.text.clone()).into_iter().chain(rest).collect();
                    self.parts(&cells.join(" · "), Role::Row, &|text| format!("{bullet} {}", self.escaped(text)))
                };
                rows.iter().flat_map(row).collect()
            }
            Block::Illustrations(pictures) => {
                let part = |it: &'a Illustration| Part {
                    text: self.picture(it, addresses.of(&it.name)),
                    role: Role::Picture(&it.name),
                };
                pictures.iter().map(part).collect()
            }
        }
    }
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

impl Report {
    /// The posts for a `place`. A picture with no address is only named.
    pub fn posts(&self, place: Place, addresses: &Addresses) -> Vec<Post> {
        let mut parts = place.parts(&self.title, Role::Heading, &|text| place.heading(0, text));
        parts.extend(place.parts(&self.summary, Role::Paragraph, &|text| place.escaped(text)));
        parts.extend(self.blocks.iter().flat_map(|block| place.block(block, addresses)));

        let (mut posts, mut used, mut last) = (Vec::<Post>::new(), 0, Role::Heading);
        for (index, Part { text, role }) in parts.iter().enumerate() {
            let gap = if (last, *role) == (Role::Row, Role::Row) { "\n" } else { "\n\n" };
            let heads =
                parts.get(index + 1).filter(|_| *role == Role::Heading).map_or(0, |next| length(&next.text) + 2);
            let is_closed = |post: &Post| {
                let most = MOST_DISCORD_PICTURES[usize::from(*addresses != Addresses::default())];
                place == Place::Discord && post.pictures.len() >= most && matches!(role, Role::Picture(_))
            };
            match posts.last_mut() {
                Some(post) if used + gap.len() + length(text) + heads < place.most_characters() && !is_closed(post) => {
                    post.text.extend([gap, text]);
                    used += gap.len() + length(text);
                }
                _ => {
                    posts.push(Post { text: text.clone(), pictures: Vec::new() });
                    used = length(text);
                }
            }
            if let (Role::Picture(name), Some(post)) = (role, posts.last_mut()) {
                post.pictures.push((*name).to_owned());
            }
            last = *role;
        }
        posts.iter_mut().for_each(|post| post.text.push('\n'));
        posts
    }
}
