//! Reads a roster, and any position, from a game file.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use tablesight_core::geometry::Length;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind};
use tablesight_core::text::Name;

use super::roster::{Behaviour, MOST_SIDES, ModelCard, Roster, Side};
use crate::written_table::{SceneryEntry, WrittenSpot, outline, scenery, spot};
use crate::{GameText, Problem, Setup};

const MOST_MARKERS: usize = 500;

type Written = Option<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RosterFile {
    #[serde(rename = "rules")]
    _rules: IgnoredAny,
    squad_gap: Written,
    marker_gap: Written,
    player: Vec<Spanned<PlayerEntry>>,
    marker: Vec<MarkerEntry>,
    play_area: Option<Spanned<Vec<WrittenSpot>>>,
    scenery: Vec<SceneryEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlayerEntry {
    name: Name,
    computer: bool,
    model: Vec<ModelEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ModelEntry {
    figure: Spanned<i64>,
    name: Option<Name>,
    base: Written,
    height: Written,
    #[serde(rename = "move")]
    stride: Written,
    #[serde(default)]
    ranges: BTreeMap<String, Spanned<String>>,
    #[serde(alias = "behavior")]
    behaviour: Written,
    squad: Option<Name>,
    at: Option<WrittenSpot>,
    facing: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MarkerEntry {
    at: WrittenSpot,
}

pub fn read(text: GameText) -> Result<Setup, Problem> {
    let file: RosterFile = text.parse()?;
    if let Some(extra) = file.player.get(MOST_SIDES) {
        return Err(text.problem(extra.span(), format!("a roster has at most {MOST_SIDES} sides")));
    }
    if let Some(extra) = file.marker.get(MOST_MARKERS) {
        return Err(text.problem(extra.at.span(), format!("a table has at most {MOST_MARKERS} markers")));
    }
    let mut roster = Roster::default();
    roster.squad_gap = length_or(text, &file.squad_gap, roster.squad_gap)?;
    roster.marker_gap = length_or(text, &file.marker_gap, roster.marker_gap)?;
    if !file.player.is_empty() {
        roster.sides.clear();
    }
    let mut pieces = Vec::new();
    let mut figures = BTreeSet::new();
    for PlayerEntry { name, computer, model } in file.player.into_iter().map(Spanned::into_inner) {
        let mut models = Vec::new();
        for entry in model {
            let card = entry.card(text)?;
            card.check(&mut figures).map_err(|why| text.problem(entry.figure.span(), why))?;
            pieces.extend(entry.piece(text, card.figure)?);
            models.push(card);
        }
        roster.sides.push(Side { name, computer, models });
    }
    pieces.sort_by_key(|piece| piece.id);
    for (id, marker) in (PieceId::FIRST_FREE.0..).zip(&file.marker) {
        pieces.push(Piece::placed(PieceId(id), PieceKind::Token(Face::Down), spot(text, &marker.at)?));
    }
    let mut setup = Setup { pieces, ..roster.setup() };
    setup.terrain.play_area = file.play_area.map(|corners| outline(text, &corners)).transpose()?;
    setup.terrain.scenery = scenery(text, &file.scenery)?;
    Ok(setup)
}

fn length_or(text: GameText, written: &Written, usual: Length) -> Result<Length, Problem> {
    written.as_ref().map_or(Ok(usual), |written| text.length(written))
}

impl ModelEntry {
    fn card(&self, text: GameText) -> Result<ModelCard, Problem> {
        let usual = ModelCard::default();
        let base =
            |base: &Spanned<String>| base.get_ref().parse().map_err(|why: String| text.problem(base.span(), why));
        let behaviour = |word: &Spanned<String>| text.choice(word, "a behaviour", Behaviour::ALL);
        let range = |(name, range): (&String, &Spanned<String>)| Ok((Name::cut_to_fit(name), text.length(range)?));
        Ok(ModelCard {
            figure: u8::try_from(*self.figure.get_ref()).unwrap_or_default(),
            name: self.name.clone().unwrap_or_default(),
            base: self.base.as_ref().map_or(Ok(usual.base), base)?,
            height: length_or(text, &self.height, usual.height)?,
            stride: length_or(text, &self.stride, usual.stride)?,
            ranges: self.ranges.iter().map(range).collect::<Result<_, Problem>>()?,
            behaviour: self.behaviour.as_ref().map_or(Ok(usual.behaviour), behaviour)?,
            squad: self.squad.clone().unwrap_or_default(),
        })
    }

    fn piece(&self, text: GameText, figure: u8) -> Result<Option<Piece>, Problem> {
        if let Some(facing) = self.facing.as_ref().filter(|facing| !(-360.0..=360.0).contains(facing.get_ref())) {
            return Err(text.problem(facing.span(), "a facing is in degrees, from -360 to 360"));
        }
        let Some(at) = &self.at else { return Ok(None) };
        let facing = self.facing.as_ref().map(|degrees| degrees.get_ref().to_radians());
        Ok(Some(Piece {
            facing,
            ..Piece::placed(PieceId::of_figure(figure), PieceKind::Figure(figure), spot(text, at)?)
        }))
    }
}
