//! Joins vision's table frame to the game's, which part when the corner cards are laid anew.

use nalgebra::{IsometryMatrix3, Point3, Vector3};

use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::table::{Piece, Table};

/// A piece or corner card this near where it was has been left alone.
const UNTOUCHED_MM: f64 = 15.0;
/// Corner cards are matched by their numbers unless another order fits this much better.
const RENUMBERING_MM: f64 = 40.0;

type Shift = IsometryMatrix3<f64>;

#[derive(Clone, Default)]
pub(super) struct Alignment {
    game_from_seen: Shift,
    /// The corner cards as vision last gave them.
    corners: Vec<Spot>,
}

impl Alignment {
    pub fn camera(&self, seen: &Camera) -> Camera {
        Camera { camera_from_table: seen.camera_from_table * self.game_from_seen.inverse(), ..seen.clone() }
    }

    pub fn pieces(&self, table: &Table) -> Vec<Piece> {
        let along_x = self.game_from_seen * Vector3::x();
        let turn = along_x.y.atan2(along_x.x);
        let piece = |piece: &Piece| Piece {
            at: shifted(&self.game_from_seen, piece.at),
            seen_from: piece.seen_from.map(|from| shifted(&self.game_from_seen, from)),
            card_heading: piece.card_heading.map(|heading| heading + turn),
            ..piece.clone()
        };
        table.pieces.iter().map(piece).collect()
    }

    /// Pieces that were left standing say best where the game lies. Without them, a game being laid again is centred
    /// between the cards.
    pub fn update(&mut self, table: &Table, first_corners: &[Spot], expected: &[Piece], restoring: bool) {
        let known = if self.corners.is_empty() { first_corners } else { &self.corners };
        let untouched = |(was, is): (&Spot, &Spot)| was.flat_distance_to(*is) < UNTOUCHED_MM;
        let relaid = known.len() != table.corners.len() || !known.iter().zip(&table.corners).all(untouched);
        if !relaid && !restoring {
            return;
        }
        let is_first_sight = std::mem::replace(&mut self.corners, table.corners.clone()).is_empty();
        let standing = |shift: &Shift| left_standing(shift, table, expected);
        let most = (expected.len() / 2 + 1).max(3);
        if standing(&self.game_from_seen).len() >= most {
            return;
        }
        let by_pieces = guesses(table, expected).map(|guess| standing(&guess)).max_by_key(Vec::len);
        match by_pieces.filter(|pairs| pairs.len() >= most) {
            Some(pairs) => self.game_from_seen = fit(&pairs),
            None if relaid && (restoring || is_first_sight) => {
                self.game_from_seen = by_corners(&table.corners, first_corners)
            }
            None => {}
        }
    }
}

fn shifted(shift: &Shift, spot: Spot) -> Spot {
    (shift * Point3::from(spot)).into()
}

/// A shift for each two figures that both tables have.
fn guesses(table: &Table, expected: &[Piece]) -> impl Iterator<Item = Shift> {
    const MOST_FIGURES: usize = 16;
    let pair = |wanted: &Piece| Some((table.figure(wanted.figure()?)?.at, wanted.at));
    let pairs: Vec<_> = expected.iter().filter_map(pair).take(MOST_FIGURES).collect();
    let twos = (0..pairs.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    twos.map(move |(first, second)| fit(&[pairs[first], pairs[second]]))
}

/// The seen and expected places of the pieces that a shift puts where they belong.
fn left_standing(shift: &Shift, table: &Table, expected: &[Piece]) -> Vec<(Spot, Spot)> {
    let pair = |wanted: &Piece| {
        let fits = |seen: &&Piece| {
            seen.kind == wanted.kind && shifted(shift, seen.at).flat_distance_to(wanted.at) < UNTOUCHED_MM
        };
        Some((table.pieces.iter().find(fits)?.at, wanted.at))
    };
    expected.iter().filter_map(pair).collect()
}

fn by_corners(seen: &[Spot], first: &[Spot]) -> Shift {
    if seen.len() != first.len() {
        return Shift::identity();
    }
    let (seen, first) = (anticlockwise(seen), anticlockwise(first));
    let turned = |by: usize| {
        let pairs: Vec<_> = seen.iter().copied().cycle().skip(by).zip(first.iter().copied()).collect();
        let shift = fit(&pairs);
        let worst = pairs.iter().map(|&(from, to)| shifted(&shift, from).flat_distance_to(to)).fold(0.0, f64::max);
        (if by == 0 { worst } else { worst + RENUMBERING_MM }, shift)
    };
    (0..seen.len()).map(turned).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Shift::identity(), |(_, shift)| shift)
}

/// Starting from the first.
fn anticlockwise(corners: &[Spot]) -> Vec<Spot> {
    let (middle, mut sorted) = (mean(corners.iter().copied()), corners.to_vec());
    let angle =
        |spot: &Spot| (middle.heading_to(*spot) - middle.heading_to(corners[0])).rem_euclid(std::f64::consts::TAU);
    sorted.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    sorted
}

fn mean(spots: impl Iterator<Item = Spot>) -> Spot {
    spots.zip(1..).fold(Spot::default(), |mean, (spot, count)| mean.lerp(spot.at_height(0.0), 1.0 / f64::from(count)))
}

/// The turn and slide that best take each first place to its second.
fn fit(pairs: &[(Spot, Spot)]) -> Shift {
    let (from, to) = (mean(pairs.iter().map(|pair| pair.0)), mean(pairs.iter().map(|pair| pair.1)));
    let (mut sin, mut cos) = (0.0, 0.0);
    for (a, b) in pairs {
        let (a, b) = ((a.x - from.x, a.y - from.y), (b.x - to.x, b.y - to.y));
        sin += a.0 * b.1 - a.1 * b.0;
        cos += a.0 * b.0 + a.1 * b.1;
    }
    let turn = Shift::rotation(Vector3::z() * f64::atan2(sin, cos));
    Shift::translation(to.x, to.y, 0.0) * turn * Shift::translation(-from.x, -from.y, 0.0)
}
