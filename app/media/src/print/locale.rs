//! The paper that is usual where the computer is.

use super::Paper;

/// The regions that print on Letter, as the Unicode CLDR lists them.
const LETTER_REGIONS: [&str; 14] = ["BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"];
/// The variables by which POSIX picks the locale for paper, the strongest first.
const PAPER_VARIABLES: [&str; 3] = ["LC_ALL", "LC_PAPER", "LANG"];

impl Paper {
    /// The paper of the user's locale.
    pub fn local() -> Self {
        let set = PAPER_VARIABLES.iter().filter_map(|name| std::env::var(name).ok()).find(|locale| !locale.is_empty());
        set.or_else(sys_locale::get_locale).map_or(Self::A4, |locale| Self::of_locale(&locale))
    }

    /// The paper of a locale such as `en_US.UTF-8` or `es-MX`.
    fn of_locale(locale: &str) -> Self {
        let mut subtags = locale.split(['.', '@']).take(1).flat_map(|name| name.split(['_', '-']));
        if subtags.any(|subtag| LETTER_REGIONS.contains(&subtag)) { Self::Letter } else { Self::A4 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_region_decides_and_not_the_language() {
        assert_eq!(["en_US.UTF-8", "fr-CA", "zh-Hans-US"].map(Paper::of_locale), [Paper::Letter; 3]);
        assert_eq!(["en_GB.UTF-8", "ca_ES@euro", "C.US-ASCII", "C"].map(Paper::of_locale), [Paper::A4; 4]);
    }
}
