//! Joins vision's table frame to the game's, which part when the corner cards are laid anew.

use tablesight_core::geometry::{GameFromVision, Point, Spot, TableFrame, VisionFrame, VisionFromGame, VisionSpot};
use tablesight_core::table::{Piece, Table};

/// A piece or corner card this near where it was has been left alone.
const UNTOUCHED_MM: f64 = 15.0;
/// Corner cards are matched by their numbers unless another order fits this much better.
const RENUMBERING_MM: f64 = 40.0;

/// One place, as vision sees it and as the game has it.
type Match = (VisionSpot, Spot);

#[derive(Clone, Default)]
pub(super) struct Alignment {
    pub game_from_vision: GameFromVision,
    /// The corner cards as vision last gave them.
    corners: Vec<VisionSpot>,
}

impl Alignment {
    /// Pieces that were left standing say best where the game lies. Without them, a game being laid again is centred
    /// between the cards.
    pub fn update(&mut self, table: &Table<VisionFrame>, first_corners: &[Spot], expected: &[Piece], restoring: bool) {
        // The frames were one when the game began.
        let at_first: Vec<_> = first_corners.iter().map(|at| at.in_frame(&VisionFromGame::identity())).collect();
        let known = if self.corners.is_empty() { &at_first } else { &self.corners };
        let untouched = |(was, is): (&VisionSpot, &VisionSpot)| was.flat_distance_to(*is) < UNTOUCHED_MM;
        let relaid = known.len() != table.corners.len() || !known.iter().zip(&table.corners).all(untouched);
        if !relaid && !restoring {
            return;
        }
        let is_first_sight = std::mem::replace(&mut self.corners, table.corners.clone()).is_empty();
        let standing = |shift: &GameFromVision| left_standing(shift, table, expected);
        let most = (expected.len() / 2 + 1).max(3);
        if standing(&self.game_from_vision).len() >= most {
            return;
        }
        let by_pieces = guesses(table, expected).map(|guess| standing(&guess)).max_by_key(Vec::len);
        match by_pieces.filter(|pairs| pairs.len() >= most) {
            Some(pairs) => self.game_from_vision = fit(&pairs),
            None if relaid && (restoring || is_first_sight) => {
                self.game_from_vision = by_corners(&table.corners, first_corners)
            }
            None => {}
        }
    }
}

/// A shift for each two figures that both tables have.
fn guesses(table: &Table<VisionFrame>, expected: &[Piece]) -> impl Iterator<Item = GameFromVision> {
    const MOST_FIGURES: usize = 16;
    let pair = |wanted: &Piece| Some((table.figure(wanted.figure()?)?.at, wanted.at));
    let pairs: Vec<_> = expected.iter().filter_map(pair).take(MOST_FIGURES).collect();
    let twos = (0..pairs.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    twos.map(move |(first, second)| fit(&[pairs[first], pairs[second]]))
}

/// The seen and expected places of the pieces that a shift puts where they belong.
fn left_standing(shift: &GameFromVision, table: &Table<VisionFrame>, expected: &[Piece]) -> Vec<Match> {
    let pair = |wanted: &Piece| {
        let fits = |seen: &&Piece<_>| {
            seen.kind == wanted.kind && seen.at.in_frame(shift).flat_distance_to(wanted.at) < UNTOUCHED_MM
        };
        Some((table.pieces.iter().find(fits)?.at, wanted.at))
    };
    expected.iter().filter_map(pair).collect()
}

fn by_corners(seen: &[VisionSpot], first: &[Spot]) -> GameFromVision {
    if seen.len() != first.len() {
        return GameFromVision::identity();
    }
    let seen = anticlockwise(seen);
    let first = anticlockwise(first);
    let turned = |by: usize| {
        let pairs: Vec<_> = seen.iter().copied().cycle().skip(by).zip(first.iter().copied()).collect();
        let shift = fit(&pairs);
        let worst = pairs.iter().map(|&(from, to)| from.in_frame(&shift).flat_distance_to(to)).fold(0.0, f64::max);
        (if by == 0 { worst } else { worst + RENUMBERING_MM }, shift)
    };
    (0..seen.len())
        .map(turned)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(GameFromVision::identity(), |(_, shift)| shift)
}

/// Starting from the first.
fn anticlockwise<F: TableFrame>(corners: &[Point<F>]) -> Vec<Point<F>> {
    let middle = mean(corners.iter().copied());
    let mut sorted = corners.to_vec();
    let angle =
        |spot: &Point<F>| (middle.heading_to(*spot) - middle.heading_to(corners[0])).rem_euclid(std::f64::consts::TAU);
    sorted.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    sorted
}

fn mean<F: TableFrame>(spots: impl Iterator<Item = Point<F>>) -> Point<F> {
    spots.zip(1..).fold(Point::default(), |mean, (spot, count)| mean.lerp(spot.at_height(0.0), 1.0 / f64::from(count)))
}

/// The turn and slide that best take each place as seen to where the game has it.
fn fit(pairs: &[Match]) -> GameFromVision {
    let from = mean(pairs.iter().map(|pair| pair.0));
    let to = mean(pairs.iter().map(|pair| pair.1));
    let mut sin = 0.0;
    let mut cos = 0.0;
    for (seen, wanted) in pairs {
        sin += (seen.x - from.x) * (wanted.y - to.y) - (seen.y - from.y) * (wanted.x - to.x);
        cos += (seen.x - from.x) * (wanted.x - to.x) + (seen.y - from.y) * (wanted.y - to.y);
    }
    let turn = f64::atan2(sin, cos);
    let turned = from.in_frame(&GameFromVision::new(turn, 0.0, 0.0));
    GameFromVision::new(turn, to.x - turned.x, to.y - turned.y)
}
