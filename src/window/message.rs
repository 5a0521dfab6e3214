//! What the window has to say.

use tablesight_core::text::sentence;

/// Sentences that stay at the foot of the window until dismissed.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    News(String),
    Problem(String),
}

impl Message {
    pub fn of_error(error: &anyhow::Error) -> Self {
        Self::Problem(sentence(&format!("{error:#}")))
    }
}
