//! What people do at a table.

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceId};

use crate::Prop;

/// Corner cards are props too: see [`Prop::corner_id`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandAction {
    Move(PieceId, Spot),
    /// Moves it, and turns it to this heading.
    Place(PieceId, Spot, f64),
    /// Moves it, but first holds it quite still in the air halfway there, with its tag showing.
    Hover {
        piece: PieceId,
        to: Spot,
        seconds: f64,
    },
    /// Slides it without lifting it.
    Nudge(PieceId, Spot),
    /// Turns a token over, to show this face.
    Flip(PieceId, Face),
    /// Brings a piece, a mug or a book from outside the picture.
    Bring(Prop),
    Take(PieceId),
    LayDown(PieceId),
    StandUp(PieceId),
    /// A hand rests with its palm over a place, then leaves.
    Rest {
        over: Spot,
        seconds: f64,
    },
    /// A hand comes to rest with its palm over a place, and stays until [`Self::Leave`].
    Lean(Spot),
    /// Every leaning arm leaves.
    Leave,
    /// Lays a book on a corner card, until [`Self::Uncover`].
    Cover(u8),
    Uncover(u8),
    /// Leaves a mug cut in half by the edge of the picture, this way from the table's middle in radians.
    MugAtEdge(f64),
    /// Knocks the camera: it shifts, and turns about its own axes by radians.
    Bump {
        shift_mm: [f64; 3],
        turn: [f64; 3],
    },
    /// Changes the exposure, gradually or in no time.
    Light {
        exposure: f64,
        seconds: f64,
    },
}

/// When the parts of one action happen, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActionTimes {
    /// The hand sets out, from outside the picture.
    pub start_s: f64,
    /// Until now the table is as it was.
    pub touched_s: f64,
    /// The hand is out of the picture.
    pub end_s: f64,
}
