//! Refusing: with a typed reason inside a game, and in words outside it.

/// Why not, in a kind sentence that a child can act on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    /// Refuses unless `fine`.
    pub fn unless(fine: bool, why: impl FnOnce() -> String) -> Result<(), Self> {
        if fine { Ok(()) } else { Err(Self(why())) }
    }
}

/// Refuses unless `fine`.
pub fn require<Reason>(fine: bool, reason: Reason) -> Result<(), Reason> {
    if fine { Ok(()) } else { Err(reason) }
}
