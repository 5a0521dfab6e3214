//! What goes into a printed kit.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat_n;

use tablesight_core::colours::{Emblem, Rgb, Team};
use tablesight_core::geometry::{Base, Spot};
use tablesight_core::table::{Face, LootKind, PieceKind};
use tablesight_core::tags::Printed;
use tablesight_core::tags::marker::{LAST_MARKED_FIGURE, USUAL_TAB_MM};

use crate::Paper;
use crate::fit::USUAL_TAG_MM;
use crate::paper::BODY_MM;

/// The sections of a kit, in the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Guide,
    /// Corner cards, base cards and one-sided tokens together.
    Starter,
    Corners,
    Figures,
    /// A marker in the shape of each model's own base.
    Bases,
    Toppers,
    SmallToppers,
    Tokens,
    Markers,
    Board,
    Chessboard,
}

/// What a figure's card and topper say.
#[derive(Clone, Debug, PartialEq)]
pub struct FigureLabel {
    /// An empty name leaves a space to write one in.
    pub name: String,
    pub team: Team,
}

impl FigureLabel {
    /// For a figure that no game names.
    pub fn usual(figure: u8) -> Self {
        let team = Team::of_figure(figure);
        Self { name: if (50..70).contains(&figure) { team.word.into() } else { String::new() }, team }
    }
}

/// A board to print, in its own millimetres, with y up.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardArt {
    pub name: String,
    /// It comes with the program, and says so.
    pub is_ours: bool,
    pub size_mm: (f64, f64),
    pub ways: Vec<WayArt>,
    pub spaces: Vec<SpaceArt>,
    pub cells: Vec<CellArt>,
    /// Walls and doors.
    pub barriers: Vec<WayArt>,
}

/// A square or a hex.
#[derive(Clone, Debug, PartialEq)]
pub struct CellArt {
    pub corners: Vec<Spot>,
    pub colour: Rgb,
    /// Its level, or a word for its ground. May be empty.
    pub sign: String,
}

/// The way from the middle of one space to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct WayArt {
    pub from: Spot,
    pub to: Spot,
    pub colour: Rgb,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpaceArt {
    pub at: Spot,
    pub diameter_mm: f64,
    /// `None` for a plain space.
    pub colour: Option<Rgb>,
    pub emblem: Option<Emblem>,
    /// Up to three lines, the first of them large.
    pub words: String,
}

/// An order for a PDF. The default is a standard game's.
#[derive(Clone, Debug, PartialEq)]
pub struct Kit {
    pub paper: Paper,
    /// Enlarges every card, and the 100 mm bar with them. It is printed to the nearest per cent.
    pub scale: f64,
    pub parts: BTreeSet<Part>,
    /// By number, 1 to 99.
    pub figures: BTreeMap<u8, FigureLabel>,
    /// By figure, for those that get a marker, and the side of its tab. Neither follows `scale`.
    pub bases: BTreeMap<u8, Base>,
    pub tab_mm: f64,
    /// Figures that get a topper even when [`Part::Toppers`] is left out, such as vehicles.
    pub roofed: BTreeSet<u8>,
    /// Tokens by their faces, loot, exits and the table's centre, one entry for each to be printed. A token
    /// that is face down is one-sided.
    pub chips: Vec<PieceKind>,
    pub round_tokens: bool,
    pub board: Option<BoardArt>,
    /// Shown in the guide, where it is known.
    pub camera_height_mm: Option<f64>,
}

impl Default for Kit {
    fn default() -> Self {
        let tokens = [(Face::A, 6), (Face::B, 4), (Face::C, 5), (Face::X, 5)];
        Self {
            paper: Paper::A4,
            scale: 1.0,
            parts: [Part::Guide, Part::Corners, Part::Figures, Part::Tokens, Part::Markers].into(),
            figures: (1..=12).chain(50..=56).map(|figure| (figure, FigureLabel::usual(figure))).collect(),
            bases: BTreeMap::new(),
            tab_mm: USUAL_TAB_MM,
            roofed: BTreeSet::new(),
            chips: tokens.into_iter().flat_map(|(face, count)| repeat_n(PieceKind::Token(face), count)).collect(),
            round_tokens: false,
            board: None,
            camera_height_mm: None,
        }
    }
}

impl Kit {
    /// Adds the main loot and `each` of the other two kinds, counting what is there already.
    pub fn add_loot(&mut self, each: usize) {
        for (kind, count) in [(LootKind::Main, 1), (LootKind::Data, each), (LootKind::Physical, each)] {
            self.top_up(PieceKind::Loot(kind), count);
        }
    }

    /// Adds both exits and the table's centre.
    pub fn add_exits(&mut self) {
        for kind in [PieceKind::Exit(1), PieceKind::Exit(2), PieceKind::Centre] {
            self.top_up(kind, 1);
        }
    }

    fn top_up(&mut self, kind: PieceKind, count: usize) {
        let present = self.chips.iter().filter(|chip| **chip == kind).count();
        self.chips.extend(repeat_n(kind, count.saturating_sub(present)));
    }

    /// Whether a figure has a base, a free tag and room on the page for a marker. Any other gets a card.
    pub fn has_marker(&self, figure: u8) -> bool {
        let fits = |base: &Base| {
            let (length_mm, width_mm) = (base.length_mm + self.tab_mm + 4.0, base.width_mm + 10.0);
            length_mm.max(width_mm) <= BODY_MM[1].into() && length_mm.min(width_mm) <= BODY_MM[0].into()
        };
        figure <= LAST_MARKED_FIGURE && self.parts.contains(&Part::Bases) && self.bases.get(&figure).is_some_and(fits)
    }

    /// The tag that decides how large the kit must be printed.
    pub fn smallest_tag_mm(&self) -> f64 {
        if self.parts.contains(&Part::SmallToppers) { Printed::SmallTopper(1).tags()[0].size_mm } else { USUAL_TAG_MM }
    }

    /// Each chip with its tag id. A kind that runs out of ids starts them again.
    pub(super) fn numbered_chips(&self) -> Vec<(PieceKind, u16)> {
        let mut chips = self.chips.clone();
        chips.retain(|chip| *chip != PieceKind::Token(Face::Down));
        chips.sort();
        let of_kind = |same: &[PieceKind]| {
            let ids: Vec<_> = Printed::chips(same[0]).map(|chip| (same[0], chip.tags()[0].id)).collect();
            ids.into_iter().cycle().take(same.len())
        };
        chips.chunk_by(|a, b| a == b).flat_map(of_kind).collect()
    }
}
