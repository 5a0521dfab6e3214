//! The paper that a kit is laid out for.

/// What A4 and Letter both have room for under the heading, inside any ordinary printer's margins.
pub const BODY_MM: [f32; 2] = [192.0, 240.0];
/// Where Letter is the usual paper, by the Unicode CLDR.
const LETTER_REGIONS: [&str; 14] = ["BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

impl Paper {
    /// The usual paper where this computer is. A printer shrinks any other to fit.
    pub fn local() -> Self {
        // Unix has a setting for paper apart from the one for language, which is all that `sys_locale` reads.
        let set = |name: &str| std::env::var(name).ok().filter(|locale| !locale.is_empty());
        let locale = ["LC_ALL", "LC_PAPER", "LANG"].into_iter().find_map(set).or_else(sys_locale::get_locale);
        locale.map_or(Self::A4, |locale| Self::of_locale(&locale))
    }

    /// For a name such as `en_US.UTF-8` or `zh-Hant-CA`.
    fn of_locale(locale: &str) -> Self {
        let name = locale.split(['.', '@']).next().unwrap_or_default();
        let mut after_language = name.split(['_', '-']).skip(1);
        if after_language.any(|part| LETTER_REGIONS.contains(&part)) { Self::Letter } else { Self::A4 }
    }

    pub const fn size_mm(self) -> (f32, f32) {
        match self {
            Self::A4 => (210.0, 297.0),
            Self::Letter => (215.9, 279.4),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_region_chooses_the_paper_and_the_language_does_not() {
        let letter = ["en_US.UTF-8", "fr_CA", "es-MX", "zh-Hant-US", "en_PH.utf8@euro"];
        assert_eq!(letter.map(Paper::of_locale), [Paper::Letter; 5]);
        assert_eq!(["en_GB.UTF-8", "ca_ES@valencia", "sv", "C.UTF-8", "es-419"].map(Paper::of_locale), [Paper::A4; 5]);
    }
}
