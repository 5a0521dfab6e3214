//! Chances, as they are asked for and shown.

/// The question that the `odds` command asks. A game refuses the parts that it has no rule for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OddsQuery {
    pub attack: i32,
    pub defense: i32,
    pub reroll: Option<Reroller>,
    pub cover: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reroller {
    Attacker,
    Defender,
    Both,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    pub chance: f64,
    /// What it is the chance of: "3 dice beat 2 dice".
    pub of: String,
}

/// A chance as people read it. Only what is certain or impossible shows as 100% or 0%.
pub fn percent(chance: f64) -> String {
    let uncertain = chance > 1e-12 && chance < 1.0 - 1e-12;
    format!("{:.0}%", if uncertain { (chance * 100.0).clamp(1.0, 99.0) } else { chance * 100.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_shot_is_never_shown_as_impossible() {
        assert_eq!([0.0, 0.001, 0.4167, 0.999, 1.0].map(percent), ["0%", "1%", "42%", "99%", "100%"]);
    }
}
