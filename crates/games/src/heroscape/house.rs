//! The `[house]` table of a game file.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct House {
    /// An Attack of 8 or more gives one die more than the formula does.
    pub listed_bands: bool,
    /// Under 13 Hit Points give no defense die.
    pub strict_hit_points: bool,
    /// Engagement, parting attacks and falling.
    pub engagement: bool,
    /// In levels.
    pub figure_height: u8,
    pub quiet_rounds: u32,
    pub round_limit: Option<u32>,
}

impl Default for House {
    fn default() -> Self {
        Self {
            listed_bands: false,
            strict_hit_points: false,
            engagement: false,
            figure_height: 5,
            quiet_rounds: 10,
            round_limit: None,
        }
    }
}
