//! The guide that checks a laid table before the game starts.

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Face, LootKind, Piece, PieceKind};
use tablesight_core::text::{counted, listed};

use super::config::{Config, TOKEN_RADIUS_MM};
use super::seating::{area_of, home_of, is_across};
use crate::{Check, Mark, Setup, Shape, Tone};

pub const LOOT_SPACING_MM: f64 = 152.4;
/// How far from the middle the main loot may lie.
const MIDDLE_MM: f64 = 100.0;

struct Inspection<'a> {
    config: &'a Config,
    area: Polygon,
    /// Those in the play area.
    pieces: Vec<Piece>,
    checks: Vec<Check>,
}

pub fn inspect(config: &Config, setup: &Setup) -> Vec<Check> {
    let pieces = setup.pieces.iter().filter(|piece| setup.terrain.in_play(piece.at)).cloned().collect();
    let mut inspection = Inspection { config, area: area_of(&setup.terrain), pieces, checks: Vec::new() };
    inspection.tokens();
    inspection.figures();
    if config.options.prison_break {
        inspection.exits();
    }
    if config.options.breakout {
        inspection.clear_centre(setup.stick_mm());
    }
    if config.options.loot {
        inspection.loot();
    }
    inspection.checks
}

impl Inspection<'_> {
    fn find(&self, wanted: impl Fn(PieceKind) -> bool) -> Vec<Spot> {
        self.pieces.iter().filter(|piece| wanted(piece.kind)).map(|piece| piece.at).collect()
    }

    fn centre(&self) -> Spot {
        self.find(|kind| kind == PieceKind::Centre).first().copied().unwrap_or_else(|| self.area.centre())
    }

    fn note(&mut self, ok: bool, text: impl Into<String>, culprits: &[Spot]) {
        let ring = |centre: &Spot| Mark::new(Shape::Ring { centre: *centre, radius_mm: 40.0 }, Tone::Danger, "");
        self.checks.push(Check { ok, text: text.into(), marks: culprits.iter().map(ring).collect() });
    }

    /// Notes one thing if no piece is at fault, and another if some are.
    fn either(&mut self, culprits: &[Spot], right: &str, wrong: &str) {
        self.note(culprits.is_empty(), if culprits.is_empty() { right } else { wrong }, culprits);
    }

    fn count(&mut self, seen: usize, wanted: usize, thing: &str) {
        let text = match seen.cmp(&wanted) {
            std::cmp::Ordering::Equal => format!("I can see {}.", counted(seen, thing)),
            std::cmp::Ordering::Less => {
                format!("I can see {seen} of {}. Lay {} more.", counted(wanted, thing), wanted - seen)
            }
            std::cmp::Ordering::Greater => format!("I can see {}. Take {} away.", counted(seen, thing), seen - wanted),
        };
        self.note(seen == wanted, text, &[]);
    }

    fn tokens(&mut self) {
        self.count(
            self.find(|kind| matches!(kind, PieceKind::Token(_))).len(),
            self.config.tokens.faces().len(),
            "token",
        );
        let showing = self.find(|kind| matches!(kind, PieceKind::Token(face) if face != Face::Down));
        if self.config.options.starter && showing.is_empty() {
            return;
        }
        self.either(&showing, "No token shows its letter.", "Turn the ringed tokens face down, and mix them in.");
    }

    fn figures(&mut self) {
        let config = self.config;
        let is_laid = |figure: u8| !self.find(|kind| kind == PieceKind::Figure(figure)).is_empty();
        let rides = |figure| config.vehicles.iter().any(|card| card.pilot == Some(figure));
        let heroes =
            config.heroes.iter().filter(|card| !rides(card.figure)).map(|card| (card.figure, &card.name, card.seat));
        let figures = heroes.chain(config.vehicles.iter().map(|card| (card.figure, &card.name, card.seat)));
        let missing =
            figures.filter(|(figure, _, seat)| !(is_laid(*figure) || config.options.breakout && seat.is_some()));
        let missing: Vec<_> = missing.map(|(figure, name, _)| format!("{name} (card {figure})")).collect();
        let text = match (missing.is_empty(), config.options.breakout) {
            (true, true) => "Heroes come on at the centre when their first turn begins.".into(),
            (true, false) => "Every hero is on the table.".into(),
            (false, true) => format!("Put {} on the table.", listed(&missing)),
            (false, false) => format!("Put {} on the table. Each squad starts at its player's edge.", listed(&missing)),
        };
        self.note(missing.is_empty(), text, &[]);
        let is_extra = |figure| config.enemy_card(figure).map_or(!config.lists(figure), |card| !card.placed);
        let extras = self.find(|kind| matches!(kind, PieceKind::Figure(figure) if is_extra(figure)));
        self.either(
            &extras,
            "Enemies and spare figures are off the table.",
            "Keep the ringed figures off the table until they are needed.",
        );
    }

    fn exits(&mut self) {
        let exits = self.find(|kind| matches!(kind, PieceKind::Exit(_)));
        self.count(exits.len(), 2, "exit");
        if let [first, second] = exits[..] {
            let culprits = if is_across(&self.area, first, second) { &[] } else { &exits[..] };
            self.either(culprits, "The exits are on opposite sides.", "Put the exits on opposite sides of the table.");
        }
    }

    fn clear_centre(&mut self, stick_mm: f64) {
        let centre = self.centre();
        let mut inside = self.find(|kind| matches!(kind, PieceKind::Token(_)));
        inside.retain(|token| token.flat_distance_to(centre) - TOKEN_RADIUS_MM <= stick_mm);
        self.either(
            &inside,
            "No token is within a stick of the centre.",
            "Move the ringed tokens over a stick from the centre.",
        );
        let circle = Mark::new(Shape::Ring { centre, radius_mm: stick_mm }, Tone::Quiet, "Keep clear");
        if let Some(check) = self.checks.last_mut() {
            check.marks.push(circle.clone());
        }
    }

    fn loot(&mut self) {
        let seats = self.config.players.len();
        let [main, data, physical] = [LootKind::Main, LootKind::Data, LootKind::Physical]
            .map(|loot| self.find(|kind| kind == PieceKind::Loot(loot)));
        self.count(main.len(), 1, "main loot token");
        self.count(data.len(), seats, "data loot token");
        self.count(physical.len(), seats, "physical loot token");

        let middle = self.centre();
        let astray: Vec<_> = main.iter().copied().filter(|main| main.flat_distance_to(middle) > MIDDLE_MM).collect();
        if !main.is_empty() {
            self.either(&astray, "The main loot is in the middle.", "Put the main loot in the middle of the table.");
        }

        // A small table cannot hold the full spacing, so it shrinks to what is sure to fit.
        let all = [&main[..], &data, &physical].concat();
        let spacing = LOOT_SPACING_MM.min((self.area.area() / (2 * seats + 1) as f64).sqrt() * 0.8);
        let is_crowded = |index: &usize| {
            all.iter().enumerate().any(|(other, at)| other != *index && at.flat_distance_to(all[*index]) < spacing)
        };
        let crowded: Vec<_> = (0..all.len()).filter(is_crowded).map(|index| all[index]).collect();
        let apart = format!("{:.0} cm ({:.0} inches) apart", spacing / 10.0, spacing / 25.4);
        self.either(&crowded, &format!("The loot is at least {apart}."), &format!("Move the ringed loot {apart}."));

        let homes: Option<Vec<_>> = (0..seats).map(|seat| home_of(self.config, &self.pieces, seat)).collect();
        if let Some(homes) =
            homes.filter(|_| !self.config.options.breakout && data.len() == seats && physical.len() == seats)
        {
            let ok = [data, physical].iter().all(|loot| self.can_share_out(&homes, loot));
            self.note(ok, "Each player's two loot tokens must lie over halfway across the table from them.", &[]);
        }
    }

    /// Whether each home can be paired with its own piece of loot across the table.
    fn can_share_out(&self, homes: &[Spot], loot: &[Spot]) -> bool {
        let Some((home, others)) = homes.split_first() else { return true };
        let rest = |taken: usize| [&loot[..taken], &loot[taken + 1..]].concat();
        (0..loot.len())
            .any(|index| is_across(&self.area, *home, loot[index]) && self.can_share_out(others, &rest(index)))
    }
}
